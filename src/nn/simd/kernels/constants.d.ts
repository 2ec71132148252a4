/** Given by the build: 1 or 0. */
declare const HALF_TILES: i32;
