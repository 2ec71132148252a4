export function fma(a: v128, b: v128, c: v128): v128 {
  return f32x4.relaxed_madd(a, b, c);
}

export function times(a: v128, b: v128): v128 {
  return f32x4.mul(a, b);
}
