const handler: ProxyHandler<{ source: object; own: object }> = {
  get: ({ source, own }, key): unknown => Reflect.get(Object.hasOwn(own, key) ? own : source, key),
  set: ({ own }, key, value) => Reflect.set(own, key, value),
  has: ({ source, own }, key) => key in own || key in source,
  getPrototypeOf: ({ source }) => Reflect.getPrototypeOf(source),
}

/**
 * Reads like `source`, but for the fields of `own`, which also takes every write. `Object.create` would do the
 * same, but it calls setters and private fields on the wrong object, and engines give each prototype a hidden
 * class of its own, which slows three's loops over the user's objects for good.
 */
export function overlay<T extends object>(source: T, own: object): T {
  return new Proxy({ source, own }, handler) as T
}
