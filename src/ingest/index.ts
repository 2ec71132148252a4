// What makes and extends datasets. import-bars.ts shows how files become bars.
export { importBasket } from './basket/import';
export { appendToDataset } from './datasets/append';
export { createDataset } from './datasets/create';
export { previewImport } from './datasets/preview';
export { replaceDataset } from './datasets/replace';
export { resampleDataset } from './datasets/resample';
export { addSample, addSamples } from './datasets/samples';
