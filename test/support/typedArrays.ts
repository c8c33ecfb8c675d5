import { expect } from 'vitest'

const isTypedArray = (value) => ArrayBuffer.isView(value) && !(value instanceof DataView)

// The same answer as `toEqual` gives by itself, which takes half a second for one small picture.
expect.addEqualityTesters([
  (a, b) => {
    if (!isTypedArray(a) || !isTypedArray(b) || a.constructor !== b.constructor) return undefined
    return a.length === b.length && a.every((value, i) => Object.is(value, b[i]))
  },
])
