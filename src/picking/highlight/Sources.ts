import type { BatchedMesh, BufferGeometry, InstancedMesh, Material, Object3D } from 'three'
import { isBatched, type Drawn } from '../../scene/drawn.ts'
import { kindOf } from '../../scene/kinds/kindOf.ts'
import type { ObjectKind } from '../../scene/kinds/ObjectKind.ts'
import { UnitNamer } from '../../scene/UnitNamer.ts'
import { batchMembers } from '../../spatial/threeInternals.ts'
import { versionOf, type Attribute } from '../../spatial/Vertices.ts'
import { pickOption } from '../../units/pickOptions.ts'
import type { Wanted } from './findWanted.ts'
import { ValueRecord } from './ValueRecord.ts'

interface Watched {
  object: Drawn
  kind: ObjectKind
  /** Set where only some of its units are marked. */
  namer: UnitNamer | undefined
}

/**
 * All that a highlight's draws were worked out from. It is read again for each frame, so it makes no arrays, and
 * reads little of an object that is marked whole.
 */
export class Sources {
  private readonly roots: Object3D[]
  private readonly watched: Watched[]
  private readonly record = new ValueRecord()

  constructor({ roots, drawers }: Wanted) {
    this.roots = [...roots]
    this.watched = Array.from(drawers, ([object, units]) => {
      const kind = kindOf(object)
      return { object, kind, namer: units === 'all' ? undefined : new UnitNamer(object, kind) }
    })
    this.haveChanged()
  }

  /** Since the last call. */
  haveChanged(): boolean {
    const { roots, watched } = this
    for (let at = 0; at < roots.length; at++) this.readTree(roots[at])
    for (let at = 0; at < watched.length; at++) this.readDrawer(watched[at])
    return this.record.finish()
  }

  private readTree({ children }: Object3D): void {
    for (let at = 0; at < children.length; at++) {
      this.record.add(children[at])
      this.readTree(children[at])
    }
  }

  private readDrawer({ object, kind, namer }: Watched): void {
    const { record } = this
    const { geometry, material } = object
    record.add(geometry)
    record.add(Reflect.get(object, 'onBeforeRender'))
    record.add(pickOption(object, 'hitArea'))
    if (Array.isArray(material)) {
      for (const each of material) this.readMaterial(each)
      for (const group of geometry.groups) this.readGroup(group)
    } else this.readMaterial(material)
    if (isBatched(object)) this.readMembers(object)
    if (namer || kind.idField) this.readAttributes(object)
    // The shader follows instances that have ids, however their owner sorts and culls them.
    const goesByPlace = namer && (!namer.instanceIds || namer.features)
    record.add(goesByPlace ? kind.itemCount(object) : kind.itemCount(object) > 0)
    if (namer) this.readIds(object, namer)
  }

  private readMaterial(material: Material | undefined): void {
    const { record } = this
    record.add(material)
    if (!material) return
    record.add(material.visible && material.colorWrite)
    record.add(material.blending)
    record.add(material.transparent && material.premultipliedAlpha)
    record.add((material as { wireframe?: boolean }).wireframe)
    record.add(Reflect.get(material, 'onBeforeCompile'))
  }

  private readGroup(group: BufferGeometry['groups'][number]): void {
    this.record.add(group)
    this.record.add(group.materialIndex)
  }

  private readMembers(mesh: BatchedMesh): void {
    for (const { active, visible, geometryIndex } of batchMembers(mesh))
      this.record.add(active && visible && geometryIndex)
    // Where each member's geometry lies changes only with these.
    this.readVersion(mesh.geometry.index)
    this.readVersion(mesh.geometry.attributes.position)
  }

  private readAttributes(object: Drawn): void {
    const { record } = this
    const { attributes } = object.geometry
    for (const name in attributes) record.add(attributes[name])
    record.add((object as InstancedMesh).instanceMatrix)
    record.add((object as InstancedMesh).instanceColor)
  }

  private readIds(object: Drawn, { features, instanceIds }: UnitNamer): void {
    const { record } = this
    const { index, drawRange } = object.geometry
    record.add(drawRange.start)
    record.add(drawRange.count)
    record.add(index)
    this.readVersion(index)
    this.readVersion(features?.attribute)
    this.readVersion(features && instanceIds?.attribute)
    record.add(pickOption(object, 'featureIdAttribute'))
    record.add(pickOption(object, 'instanceIdAttribute'))
    // drei lists its `<Instance>`s and `<Point>`s here, anew whenever one comes or goes.
    record.add(object.userData.instances)
  }

  private readVersion(attribute: Attribute | null | undefined): void {
    this.record.add(attribute && versionOf(attribute))
  }
}
