/** Rolling ground from about 400 to 1,400, row by row, with some 30 between neighbours. */
export const hills = (width: number, height: number) =>
  Array.from({ length: width * height }, (_, at) => {
    const [x, y] = [at % width, Math.floor(at / width)]
    return 900 + 400 * Math.sin(x / 9 + 1) * Math.cos(y / 7) + 90 * Math.sin((x + 2 * y) / 5)
  })
