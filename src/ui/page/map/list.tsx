// Beside the map: the modules, one module's files and neighbours, or the uses behind an edge.
import type { VNode } from "preact";
import type { Level, MapNode } from "../../../generated/core.ts";
import { OpenFileOutline } from "../files.tsx";
import { Icon } from "../parts/icon.tsx";
import { Aside, Remarks } from "../parts/notices.tsx";
import { FileRow, Lines, Row, Scroller, Section } from "../parts/rows.tsx";
import { count, nameInPath } from "../parts/wording.ts";
import { address, linkTo, linkToView } from "../state/address.ts";
import { useAnswer, useLimit } from "../state/answers.ts";
import { linkToNode } from "./graph.tsx";
import { UNPLACED, useLevel } from "./pane.tsx";

function EdgeUses({ from, to }: { from: string; to: string }): VNode {
  const [limit, more] = useLimit(200);
  const modules = useAnswer("map", {}).value;
  const areModules = [from, to].every((end) => modules?.nodes.some(({ id, files }) => files && id === end));
  const asked = useAnswer("uses", modules && { from, to, between_modules: areModules, limit });
  const title = [from, to].map((end) => (areModules ? end : nameInPath(end))).join(" → ");
  return (
    <>
      <div class="bar">
        <h2 title={title}>{title}</h2>
        <span class="spacer" />
        <a class="tool" href={linkTo({ from: undefined, to: undefined })} title="Close these uses">
          <Icon name="close" />
        </a>
      </div>
      <Scroller name={`uses ${from} ${to}`}>
        <Remarks of={[asked]} />
        {asked.miss && <Aside>One of the two is no longer there.</Aside>}
        <Lines title="Uses" items={asked.value?.uses} total={asked.value?.uses_total} more={more} />
      </Scroller>
    </>
  );
}

function Neighbours({ modules: { nodes, edges }, name }: { modules: Level; name: string }): VNode {
  const named = edges.map(([from, to, uses]) => ({ from: nodes[from]?.id, to: nodes[to]?.id, uses }));
  named.sort((a, b) => b.uses - a.uses);
  const section = (title: string, own: "from" | "to", other: "from" | "to"): VNode => (
    <Section title={title} items={named.filter((edge) => edge[own] === name)} isClosed>
      {(edge) => (
        <Row link={linkTo({ from: edge.from, to: edge.to })} label={edge[other]} detail={count(edge.uses, "use")} />
      )}
    </Section>
  );
  return (
    <>
      {section("Depends on", "from", "to")}
      {section("Used by", "to", "from")}
    </>
  );
}

function NodeRow({ node }: { node: MapNode }): VNode {
  const link = linkToNode(node);
  if (node.files) {
    const size = count(node.files.length, "file");
    return <Row link={link} label={node.label} title={node.id} detail={size} below={node.description} />;
  }
  return (
    <>
      <FileRow file={node.id} link={link} />
      <OpenFileOutline file={node.id} />
    </>
  );
}

export function MapList(): VNode {
  const { module, unplaced, from, to } = address();
  const level = useLevel().value;
  const modules = useAnswer("map", {}).value;
  if (from && to) return <EdgeUses key={`${from} ${to}`} from={from} to={to} />;
  const name = module ?? (unplaced && UNPLACED);
  return (
    <>
      {name && (
        <div class="bar">
          <h2 class="path" title={name}>
            <a class="folder" href={linkToView({})}>
              Modules
            </a>
            {` / ${name}`}
          </h2>
        </div>
      )}
      <Scroller name={`level ${name}`}>
        {module && modules && <Neighbours modules={modules} name={module} />}
        <Section title={level?.of === "files" ? "Files" : "Modules"} items={level?.nodes}>
          {(node) => <NodeRow key={node.id} node={node} />}
        </Section>
        {level && level.unplaced > 0 && (
          <Row
            link={linkToView({ unplaced: "yes" })}
            label={UNPLACED}
            detail={count(level.unplaced, "file")}
            below={
              level.of === "clusters" ? "Tests, examples and files without symbols" : "No declared path covers them"
            }
          />
        )}
      </Scroller>
    </>
  );
}
