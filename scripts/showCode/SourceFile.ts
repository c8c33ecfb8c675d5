import { readFileSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { parseSync, type ESTree } from 'vite'
import { referencesIn } from './references.ts'

export interface Import {
  /** A package's name, or the full path of a file. */
  source: string
  isFile: boolean
  /** The name there: also `default`, or `*` for a namespace. */
  imported: string
  isType: boolean
}

/** A statement at the top level, with no `export`. */
export interface Statement {
  node: ESTree.Node
  /** The comment just above it. */
  comment: string
  /** Empty for a statement that is there for its effect. */
  declares: string[]
}

function namesDeclaredBy(node: ESTree.Node): string[] {
  if (node.type === 'VariableDeclaration') {
    return node.declarations.flatMap(({ id }) =>
      id.type === 'Identifier' ? [id.name] : referencesIn(id).map(({ name }) => name),
    )
  }
  return 'id' in node && node.id?.type === 'Identifier' ? [node.id.name] : []
}

function importedName(specifier: ESTree.ImportDeclarationSpecifier): string {
  if (specifier.type === 'ImportDefaultSpecifier') return 'default'
  if (specifier.type === 'ImportNamespaceSpecifier') return '*'
  return specifier.imported.type === 'Identifier' ? specifier.imported.name : specifier.imported.value
}

/** What a TypeScript file imports and declares. */
export class SourceFile {
  readonly text: string
  /** By local name. */
  readonly imports = new Map<string, Import>()
  readonly statements: Statement[] = []
  /** The paths of its style sheets. */
  readonly styles: string[] = []

  constructor(readonly path: string) {
    this.text = readFileSync(path, 'utf8')
    let previousEnd = 0
    for (const outer of parseSync(path, this.text).program.body) {
      const comment = this.text.slice(previousEnd, outer.start).replace(/^.*/, '')
      previousEnd = outer.end
      if (outer.type === 'ImportDeclaration') this.readImport(outer)
      else if (outer.type !== 'ExportDefaultDeclaration') {
        const node = outer.type === 'ExportNamedDeclaration' ? outer.declaration : outer
        if (node) this.statements.push({ node, comment, declares: namesDeclaredBy(node) })
      }
    }
  }

  declarationOf(name: string): Statement | undefined {
    return this.statements.find(({ declares }) => declares.includes(name))
  }

  private readImport({ source: { value }, specifiers, importKind }: ESTree.ImportDeclaration): void {
    const isFile = value.startsWith('.')
    const source = isFile ? resolve(dirname(this.path), value) : value
    if (isFile && source.endsWith('.css')) this.styles.push(source)
    for (const specifier of specifiers) {
      const isType = importKind === 'type' || ('importKind' in specifier && specifier.importKind === 'type')
      this.imports.set(specifier.local.name, { source, isFile, imported: importedName(specifier), isType })
    }
  }
}
