// What makes and extends datasets. import-bars.ts shows how files become bars.
export { basketOfDatasets, resampleBasket } from './basket/derive';
export { appendToBasket, importBasket } from './basket/import';
export { previewBasket } from './basket/preview';
export { appendToDataset } from './datasets/append';
export { createDataset } from './datasets/create';
export { previewFiles } from './datasets/preview';
export { previewJoin } from './datasets/preview-join';
export { replaceDataset } from './datasets/replace';
export { resampleDataset } from './datasets/resample';
export { rezoneDataset } from './datasets/rezone';
export { addSample, addSamples } from './datasets/samples';
