import type { ESTree } from 'vite'

/** A place where code uses a variable, a type or a component. */
export interface Reference {
  name: string
  start: number
  /** Written as `{ name }`, which needs its key spelt out if the name changes. */
  isShorthand: boolean
}

const isNode = (value: unknown): value is ESTree.Node =>
  typeof value === 'object' && value !== null && 'type' in value

/** Whether this field of a node holds the name of a property, or something else that is no variable. */
function holdsNoVariable(node: ESTree.Node, field: string): boolean {
  if (field === 'key' || field === 'property') return !('computed' in node && node.computed)
  if (node.type === 'TSQualifiedName') return field === 'right'
  if (node.type === 'JSXAttribute') return field === 'name'
  return field === 'label'
}

/** Every name in `node`, in order. Scopes are not told apart, which is safe for renaming. */
export function referencesIn(node: ESTree.Node, isShorthand = false): Reference[] {
  const found: Reference[] = []
  const isComponent = node.type === 'JSXIdentifier' && /^[A-Z]/.test(node.name)
  if (node.type === 'Identifier' || isComponent)
    found.push({ name: node.name, start: node.start, isShorthand })
  for (const [field, value] of Object.entries(node)) {
    if (holdsNoVariable(node, field)) continue
    const startsShorthand = node.type === 'Property' && node.shorthand
    const childIsShorthand = startsShorthand || (isShorthand && field === 'left')
    for (const child of [value].flat())
      if (isNode(child)) found.push(...referencesIn(child, childIsShorthand))
  }
  return found.sort((a, b) => a.start - b.start)
}
