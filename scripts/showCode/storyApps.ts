import { format, resolveConfig } from 'prettier'
import type { ESTree } from 'vite'
import { Inliner } from './Inliner.ts'
import { SourceFile } from './SourceFile.ts'

/** The values of an object literal, by key. */
type Fields = Map<string, ESTree.Node>

function declaratorOf(file: SourceFile, name: string): ESTree.VariableDeclarator | undefined {
  const node = file.declarationOf(name)?.node
  return node?.type === 'VariableDeclaration' ? node.declarations[0] : undefined
}

/** Reads an object literal, or a constant of the same file that holds one, and follows its spreads. */
function fieldsOf(file: SourceFile, node?: ESTree.Node | null): Fields {
  if (!node) return new Map()
  const constant = node.type === 'Identifier' ? declaratorOf(file, node.name) : undefined
  if (constant) return fieldsOf(file, constant.init)
  if (node.type === 'TSSatisfiesExpression' || node.type === 'TSAsExpression')
    return fieldsOf(file, node.expression)
  if (node.type !== 'ObjectExpression')
    throw new Error(
      `${file.path}: "Show code" needs an object literal for ${file.text.slice(node.start, node.end)}.`,
    )
  return new Map(
    node.properties.flatMap((field): [string, ESTree.Node][] => {
      if (field.type === 'SpreadElement') return [...fieldsOf(file, field.argument)]
      return [[file.text.slice(field.key.start, field.key.end).replaceAll("'", ''), field.value]]
    }),
  )
}

/** The `Args` of `const story: StoryObj<Args>`. Undefined if the constant is no story. */
function storyType({ id }: ESTree.VariableDeclarator): { args?: ESTree.Node } | undefined {
  const type = (id.typeAnnotation as ESTree.TSTypeAnnotation | null)?.typeAnnotation
  const isStory =
    type?.type === 'TSTypeReference' && 'name' in type.typeName && type.typeName.name === 'StoryObj'
  return isStory ? { args: type.typeArguments?.params[0] } : undefined
}

function attribute(name: string, value: string): string {
  if (value === 'true') return name
  return /^'[^"\\]*'$/.test(value) ? `${name}=${value}` : `${name}={${value}}`
}

/** The type of a render's parameter. In `<Scene {...args} camera={…} />`, the args need no `camera`. */
function argsTypeOf(inliner: Inliner, { body }: ESTree.ArrowFunctionExpression, type: ESTree.Node): string {
  const name = inliner.quote(type)
  if (type.type === 'TSTypeQuery') return `Partial<Parameters<${name}>[0]>`
  const attributes = body.type === 'JSXElement' ? body.openingElement.attributes : []
  if (attributes[0]?.type !== 'JSXSpreadAttribute') return name
  const given = attributes.flatMap((prop) =>
    prop.type === 'JSXAttribute' ? `'${inliner.quote(prop.name)}'` : [],
  )
  return given.length > 0 ? `Omit<${name}, ${given.join(' | ')}>` : name
}

/** The story's `render` as the component `Example`. */
function exampleOf(inliner: Inliner, render: ESTree.ArrowFunctionExpression, type?: ESTree.Node): string {
  const [args] = render.params
  let parameter = args ? inliner.quote(args) : ''
  const isAnnotated = args && 'typeAnnotation' in args && args.typeAnnotation
  if (args && type && !isAnnotated) parameter += `: ${argsTypeOf(inliner, render, type)}`
  const body = inliner.quote(render.body)
  return `function Example(${parameter}) ${render.expression ? `{ return (${body}) }` : body}`
}

/** What a render takes as `{ loaded }`, for a story with one loader. */
function loadedOf(inliner: Inliner, loaders?: ESTree.Node): string {
  const loader = loaders?.type === 'ArrayExpression' && loaders.elements[0]
  return loader ? `const loaded = await (${inliner.quote(loader)})()` : ''
}

function appOf(file: SourceFile, meta: Fields, story: Fields, type?: ESTree.Node): string {
  const render = story.get('render') ?? meta.get('render')
  if (render?.type !== 'ArrowFunctionExpression')
    throw new Error(`${file.path}: "Show code" needs each render to be an arrow function.`)
  const inliner = new Inliner(file, ['App', 'Example'])
  const example = exampleOf(inliner, render, type)
  const args = new Map([...fieldsOf(file, meta.get('args')), ...fieldsOf(file, story.get('args'))])
  const attributes =
    render.params.length === 0 ? [] : [...args].map(([name, value]) => attribute(name, inliner.quote(value)))
  const loaded = loadedOf(inliner, story.get('loaders'))
  const app = `${example}

    export default function App() {
      return <div style={{ position: 'fixed', inset: 0 }}><Example ${attributes.join(' ')} /></div>
    }`
  return `${inliner.toModule(app)}\n\n${loaded}`
}

/** For each story of a file that its docs page shows, by export name: an `App.tsx` that runs by itself. */
export async function storyApps(path: string): Promise<Map<string, string>> {
  const file = new SourceFile(path)
  const meta = fieldsOf(file, declaratorOf(file, 'meta')?.init)
  const style = { ...(await resolveConfig(path)), parser: 'typescript', filepath: 'App.tsx' }
  const apps = new Map<string, string>()
  for (const name of file.statements.flatMap(({ declares }) => declares)) {
    const declarator = declaratorOf(file, name)
    const type = declarator && storyType(declarator)
    if (!type) continue
    const story = fieldsOf(file, declarator.init)
    const tags = story.get('tags')
    if (tags && file.text.slice(tags.start, tags.end).includes('!autodocs')) continue
    const header =
      '// Paste this over src/App.tsx in a Vite React app, and install the packages that it imports.'
    apps.set(name, await format(`${header}\n${appOf(file, meta, story, type.args)}`, style))
  }
  return apps
}
