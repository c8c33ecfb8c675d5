import { Pickable } from 'pickable-scene'
import { useCallback, useMemo } from 'react'
import { BufferAttribute, BufferGeometry } from 'three'

/** Where the point of the row with this id lies, in CSS pixels. Ids run from 0 to 8. */
export const placeOfRow = (id) => [40 + 60 * (id % 3), 40 + 60 * Math.floor(id / 3)]

/** One big point for each row `{ id }`, in the rows' order. Its `data` is found by its index. */
export function RowPoints({ rows, ...props }) {
  const geometry = useMemo(() => {
    const places = rows.map(({ id }) => placeOfRow(id)).flatMap(([x, y]) => [x - 100, 100 - y, 0])
    return new BufferGeometry()
      .setAttribute('position', new BufferAttribute(new Float32Array(places), 3))
      .setAttribute(
        'featureId',
        new BufferAttribute(
          Float32Array.from(rows, ({ id }) => id),
          1,
        ),
      )
  }, [rows])
  return (
    <Pickable data={useCallback(({ index }) => rows[index], [rows])}>
      <points name="rows" geometry={geometry} {...props}>
        <pointsMaterial size={40} sizeAttenuation={false} />
      </points>
    </Pickable>
  )
}
