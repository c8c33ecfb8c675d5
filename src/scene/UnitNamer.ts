import type { Object3D } from 'three'
import { drawnRange } from '../spatial/Primitives.ts'
import type { Attribute } from '../spatial/Vertices.ts'
import { pickOption } from '../units/pickOptions.ts'
import { unitKey, type Unit, type UnitIds } from '../units/unit.ts'
import { instancesPerValue } from './attributes.ts'
import { isDrawn, isPoints, type Drawn } from './drawn.ts'
import { idColumnOf, readId, type IdColumn } from './IdColumn.ts'
import { kindOf } from './kinds/kindOf.ts'
import { itemObjectsOf } from './kinds/libraries.ts'
import type { ObjectKind } from './kinds/ObjectKind.ts'

/**
 * Where feature ids are looked for: our own name, glTF's, and that of 3D Tiles 1.0. GLTFLoader puts the names of
 * vertex attributes in lower case and leaves those of instances, and GLTFExporter writes ours as `_FEATUREID`.
 */
const FEATURE_NAMES = [
  'featureId',
  '_feature_id_0',
  '_FEATURE_ID_0',
  '_featureid',
  '_FEATUREID',
  '_batchid',
  '_BATCHID',
]

/** An attribute of ids, with its name in the geometry. */
export interface IdAttribute {
  name: string
  attribute: Attribute
}

/** The attribute that the user chose or, failing that, the first of the usual ones. */
function findAttribute(
  { geometry }: Drawn,
  chosen: string | undefined,
  usual: string[],
): IdAttribute | undefined {
  const { attributes } = geometry
  if (chosen !== undefined && Object.hasOwn(attributes, chosen))
    return { name: chosen, attribute: attributes[chosen] }
  for (const name of usual) if (attributes[name]) return { name, attribute: attributes[name] }
  return undefined
}

/** Gives the units of one object their ids, keys and data. Picks, rays, regions and highlights all use it. */
export class UnitNamer {
  /** The object that units name. */
  readonly object: Object3D
  readonly features: IdAttribute | undefined
  /** Set where an instance's id is not its place in the draw. */
  readonly instanceIds: IdAttribute | undefined
  private readonly drawn: Drawn | undefined
  private readonly kind: ObjectKind | undefined
  private readonly itemObjects: ReturnType<typeof itemObjectsOf>
  private readonly isPointCloud: boolean
  /** An object that is taken from its parent while a pick is under way would lose the `data` that it inherits. */
  private readonly dataAtFirst: unknown
  private featureIsKey: boolean | undefined

  constructor(object: Object3D, kind = isDrawn(object) ? kindOf(object) : undefined) {
    const drawn = kind && (object as Drawn)
    this.kind = kind
    this.drawn = drawn
    this.object = (drawn && kind.standsFor?.(drawn)) ?? object
    this.itemObjects = itemObjectsOf(this.object)
    this.dataAtFirst = pickOption(this.object, 'data')
    this.isPointCloud = isPoints(object) && !kind?.isOneUnit
    if (!drawn || kind.isOneUnit) return
    this.features = findAttribute(drawn, pickOption(object, 'featureIdAttribute'), FEATURE_NAMES)
    if (kind.idField !== 'instanceId') return
    const ids = findAttribute(
      drawn,
      pickOption(object, 'instanceIdAttribute'),
      kind.idAttribute ? [kind.idAttribute] : [],
    )
    if (ids && instancesPerValue(ids.attribute)) this.instanceIds = ids
  }

  /** Whether features split a mesh or a line by its vertices, where others go by instance or by point. */
  get hasVertexFeatures(): boolean {
    return !!this.features && !this.isPointCloud && !instancesPerValue(this.features.attribute)
  }

  /** Whether each item may be disabled by itself. */
  get hasItemOptions(): boolean {
    return this.itemObjects !== undefined
  }

  /** Whether the same item may stand for something else after its attributes are edited. */
  get followsRows(): boolean {
    const hasDataFunction = typeof pickOption(this.object, 'data') === 'function'
    return hasDataFunction || this.hasItemOptions || !!this.features || !!this.instanceIds
  }

  /** The `instanceId` or `batchId` of an item. */
  idOfItem(item: number): number {
    const attribute = this.instanceIds?.attribute
    if (!attribute?.array || this.kind?.itemsAreIds) return item
    return readId(attribute, Math.floor(item / (instancesPerValue(attribute) ?? 1)))
  }

  /** The item that has an `instanceId` or `batchId`, if one that is drawn has it. */
  itemWithId(id: number): number | undefined {
    const { drawn, kind } = this
    const attribute = this.instanceIds?.attribute
    if (!drawn || !kind) return undefined
    if (!attribute?.array || kind.itemsAreIds) return id >= 0 && kind.showsItem(drawn, id) ? id : undefined
    const shared = instancesPerValue(attribute) ?? 1
    const value = idColumnOf(attribute, 0, Math.ceil(kind.itemCount(drawn) / shared)).find(id)
    return value === undefined ? undefined : value * shared
  }

  /** The ids of the unit at one vertex of the item with this `instanceId` or `batchId`. */
  idsAt(id: number, vertex: number): UnitIds {
    const ids: UnitIds = {}
    if (this.kind?.idField) ids[this.kind.idField] = id
    if (this.isPointCloud) ids.index = vertex
    const features = this.features?.attribute
    if (!features?.array) return ids
    const shared = instancesPerValue(features)
    const item = shared && this.instanceIds ? (this.itemWithId(id) ?? 0) : id
    ids.featureId = readId(features, shared ? Math.floor(item / shared) : vertex)
    return ids
  }

  /** The ids of the point or instance whose own feature id this is. */
  idsOfFeature(featureId: number): UnitIds | undefined {
    const item = this.itemFeatures()?.find(featureId)
    return item === undefined ? undefined : this.idsAt(this.idOfItem(item), item)
  }

  /** Whether each point or instance has a feature id of its own, which is then its identity. */
  get isNamedByFeature(): boolean {
    return (this.featureIsKey ??= this.itemFeatures()?.isUnique ?? false)
  }

  keyOf(ids: UnitIds, owner?: Object3D | null): string {
    if (owner) return unitKey(owner, {})
    const { featureId } = ids
    return unitKey(this.object, featureId !== undefined && this.isNamedByFeature ? { featureId } : ids)
  }

  isDisabled(ids: UnitIds): boolean {
    return pickOption(this.itemObjectOf(ids) ?? this.object, 'disabled') ?? false
  }

  /** `ids` holds only the ids that apply. With an `owner`, the unit stands for all that share it. */
  unitOf<T>(ids: UnitIds, owner?: Object3D | null): Unit<T> {
    const { object } = this
    const unit: Unit = { object, owner: owner ?? object, key: this.keyOf(ids, owner), data: undefined }
    // One by one: spreading `ids` would be most of the time of a region with many units.
    if (ids.instanceId !== undefined) unit.instanceId = ids.instanceId
    if (ids.batchId !== undefined) unit.batchId = ids.batchId
    if (ids.index !== undefined) unit.index = ids.index
    if (ids.featureId !== undefined) unit.featureId = ids.featureId
    const dataNow = pickOption(this.itemObjectOf(ids) ?? object, 'data')
    const data = dataNow === undefined ? this.dataAtFirst : dataNow
    unit.data = typeof data === 'function' ? data(unit) : data
    return unit as Unit<T>
  }

  /** The object in the scene that holds the item's own pick options. */
  itemObjectOf({ instanceId, index }: UnitIds): Object3D | undefined {
    return this.itemObjects?.[instanceId ?? index ?? -1]?.current ?? undefined
  }

  /** The feature ids of the drawn points or instances, where there is one value for each. */
  private itemFeatures(): IdColumn | undefined {
    const { drawn, kind, isPointCloud } = this
    const features = this.features?.attribute
    if (!drawn || !kind || !features?.array) return undefined
    const shared = instancesPerValue(features)
    if (shared === 1 && !isPointCloud) return idColumnOf(features, 0, kind.itemCount(drawn))
    if (shared || !isPointCloud || kind.idField) return undefined
    const [start, end] = drawn.geometry.index ? [0, features.count] : drawnRange(drawn.geometry)
    return idColumnOf(features, start, end)
  }
}
