import { EdgeStrength } from "../../../graph/heap-graph.js";
import { getFieldSize, type PrimitiveType } from "../../../layouts/jvm/vm.js";
import type { HprofField } from "../records/class-dump.js";
import { BOXES, type ClassLayout } from "../records/classes.js";
import { InstanceSizer } from "../sizing/sizes.js";
import type { WasteContext } from "./context.js";

export function findBoxes(context: WasteContext): void {
  const { dump, graph, retainerCounts, log } = context;
  const { count, layout, firstEdge, target, label } = dump;
  const { layouts } = dump.classes;
  const boxedTypes = layouts.map(({ name }) => BOXES.get(name));
  /** For each box layout, the memoized unboxing cost by edge label and owner layout. */
  const costs = boxedTypes.map((type) => type && new Map<number, number>());
  for (let owner = 0; owner < count; owner++) {
    for (let edge = firstEdge[owner]; edge < firstEdge[owner + 1]; edge++) {
      const box = target[edge];
      const cached = costs[layout[box]];
      if (cached === undefined || retainerCounts[box] !== 1 || graph.edgeStrength[edge] !== EdgeStrength.strong)
        continue;
      const key = label[edge] * layouts.length + layout[owner];
      const type = boxedTypes[layout[box]] as PrimitiveType;
      const cost = cached.getOrInsertComputed(key, () =>
        computeUnboxingCost(context, layouts[layout[owner]], label[edge], type),
      );
      log.add(box, "boxed numbers", graph.selfBytes[box] - cost);
    }
  }
}

/** The bytes by which the owner grows if the primitive replaces the reference. Padding may absorb them. */
function computeUnboxingCost(
  { dump, vm }: WasteContext,
  { classChain }: ClassLayout,
  edgeLabel: number,
  type: PrimitiveType,
): number {
  const isBoxed = (field: HprofField): boolean =>
    field.type === "ref" && dump.labels.internField(field.name) === edgeLabel;
  if (!classChain.some(({ fields }) => fields.some(isBoxed))) return getFieldSize(vm, type) - vm.referenceBytes;
  const unboxed = classChain.map((declaring) => ({
    ...declaring,
    fields: declaring.fields.map((field) => (isBoxed(field) ? { name: field.name, type } : field)),
  }));
  const sizer = new InstanceSizer(vm);
  return sizer.computeInstanceSize(unboxed) - sizer.computeInstanceSize(classChain);
}
