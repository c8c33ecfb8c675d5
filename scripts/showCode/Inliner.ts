import { readFileSync } from 'node:fs'
import { basename } from 'node:path'
import type { ESTree } from 'vite'
import { referencesIn } from './references.ts'
import { SourceFile, type Import, type Statement } from './SourceFile.ts'

/** Statements of these kinds run when the file loads, so what they use must stand above them. */
const RUNS_AT_LOAD = ['VariableDeclaration', 'ClassDeclaration', 'ExpressionStatement']

function importLines(source: string, names: Map<string, Import>): string[] {
  const listed: string[] = []
  const lines: string[] = []
  for (const [name, { imported, isType }] of names) {
    if (imported === '*') lines.push(`import * as ${name} from '${source}'`)
    else if (imported === 'default') lines.push(`import ${name} from '${source}'`)
    else listed.push(`${isType ? 'type ' : ''}${imported === name ? name : `${imported} as ${name}`}`)
  }
  return listed.length > 0 ? [...lines, `import { ${listed.sort().join(', ')} } from '${source}'`] : lines
}

function styleStatement(path: string): string {
  const style = `\`<style>\n${readFileSync(path, 'utf8')}</style>\``
  return `// ---- ${basename(path)} ----\n\ndocument.head.insertAdjacentHTML('beforeend', ${style})`
}

/** Joins pieces of one file, and all that they use of other files, into one module that a person can read. */
export class Inliner {
  private readonly files = new Map<string, SourceFile>()
  /** The new text of each statement that is used. */
  private readonly kept = new Map<Statement, string>()
  /** The name that each declaration or import gets in the module, by `source#name`. */
  private readonly names = new Map<string, string>()
  /** For each package, what is imported of it, by the name that it gets. */
  private readonly packages = new Map<string, Map<string, Import>>()

  /** `reserved` are the names that the caller's own code declares. */
  constructor(
    private readonly main: SourceFile,
    reserved: string[],
  ) {
    for (const name of reserved) this.names.set(name, name)
    this.add(main)
  }

  /** The text of `node` as it must read in the module. What it uses is kept. */
  quote(node: ESTree.Node, file = this.main): string {
    let [text, position] = ['', node.start]
    for (const { name, start, isShorthand } of referencesIn(node)) {
      const newName = this.use(file, name)
      if (newName === name) continue
      text += file.text.slice(position, start) + (isShorthand ? `${name}: ${newName}` : newName)
      position = start + name.length
    }
    return text + file.text.slice(position, node.end)
  }

  /** The whole module. `ownCode` follows the statements of the main file, which come first where they can. */
  toModule(ownCode: string): string {
    const imports = [...this.packages]
      .sort(([a], [b]) => a.localeCompare(b))
      .flatMap(([source, names]) => importLines(source, names))
    const main = `${this.keptOf(this.main)}\n\n${ownCode}`
    const helpers = this.importedFirst(this.main, new Set())
      .filter((file) => file !== this.main)
      .map((file) => `// ---- ${basename(file.path)} ----\n\n${this.keptOf(file)}`)
    const styles = new Set([...this.files.values()].flatMap((file) => file.styles))
    const body = this.mainNeedsHelpersAtLoad() ? [...helpers, main] : [main, ...helpers]
    return [imports.join('\n'), ...body, ...[...styles].map(styleStatement)].join('\n\n')
  }

  private add(file: SourceFile): SourceFile {
    this.files.set(file.path, file)
    for (const statement of file.statements) if (statement.declares.length === 0) this.keep(file, statement)
    return file
  }

  private keep(file: SourceFile, statement: Statement): void {
    if (this.kept.has(statement)) return
    // Marked before it is quoted, since it may use itself.
    this.kept.set(statement, '')
    this.kept.set(statement, statement.comment + this.quote(statement.node, file))
  }

  /** Keeps what `name` means in `file`, and returns its name in the module. */
  private use(file: SourceFile, name: string): string {
    const declaration = file.declarationOf(name)
    const imported = file.imports.get(name)
    if (declaration) {
      const newName = this.nameFor(`${file.path}#${name}`, name)
      this.keep(file, declaration)
      return newName
    }
    if (!imported) return name
    const { source } = imported
    if (imported.isFile)
      return this.use(this.files.get(source) ?? this.add(new SourceFile(source)), imported.imported)

    const newName = this.nameFor(`${source}#${imported.imported}`, name)
    const names = this.packages.get(source) ?? new Map<string, Import>()
    const isType = imported.isType && (names.get(newName)?.isType ?? true)
    this.packages.set(source, names.set(newName, { ...imported, isType }))
    return newName
  }

  /** Of two things with one name, the second gets a number. */
  private nameFor(key: string, wanted: string): string {
    const known = this.names.get(key)
    if (known) return known
    const taken = new Set(this.names.values())
    let name = wanted
    for (let number = 2; taken.has(name); number++) name = wanted + number
    this.names.set(key, name)
    return name
  }

  private keptOf(file: SourceFile): string {
    return file.statements.map((statement) => this.kept.get(statement) ?? '').join('')
  }

  /** `file` and the files in use below it, each after those that it imports. */
  private importedFirst(file: SourceFile | undefined, seen: Set<SourceFile>): SourceFile[] {
    if (!file || seen.has(file)) return []
    seen.add(file)
    const sources = [...file.imports.values()].map(({ source }) => this.files.get(source))
    return [...sources.flatMap((source) => this.importedFirst(source, seen)), file]
  }

  private mainNeedsHelpersAtLoad(): boolean {
    const isHelper = (name: string): boolean => {
      const imported = this.main.imports.get(name)
      return imported !== undefined && imported.isFile && !imported.isType
    }
    return this.main.statements
      .filter((statement) => this.kept.has(statement) && RUNS_AT_LOAD.includes(statement.node.type))
      .some(({ node }) => referencesIn(node).some(({ name }) => isHelper(name)))
  }
}
