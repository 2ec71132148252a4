// What makes and extends datasets. import-bars.ts shows how files become bars.
export { basketOfDatasets, resampleBasket } from './basket/derive';
export { appendToBasket, importBasket } from './basket/import';
export { previewBasket } from './basket/preview';
export { appendToDataset } from './datasets/append';
export { createDataset } from './datasets/create';
export { previewFiles } from './datasets/preview';
export { replaceDataset } from './datasets/replace';
export { resampleDataset } from './datasets/resample';
export { addSample, addSamples } from './datasets/samples';
