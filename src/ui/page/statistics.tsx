// What the index holds, and by name what it could not read.
import type { VNode } from "preact";
import type { Status } from "../../generated/core.ts";
import { Remarks } from "./parts/notices.tsx";
import { FileRow, Scroller, Section } from "./parts/rows.tsx";
import { count, number } from "./parts/wording.ts";
import { linkToLine } from "./state/address.ts";
import { useAnswer, useLimit } from "./state/answers.ts";

function Figures({ status }: { status: Status }): VNode {
  const figures = {
    Files: number(status.files),
    Symbols: number(status.symbols),
    Links: number(status.edges),
    "Proven calls": number(status.calls),
    "Share of calls proven": `${Math.floor(status.calls_resolved * 100)}%`,
  };
  return (
    <dl class="figures">
      {Object.entries(figures).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Statistics(): VNode {
  const [limit, more] = useLimit(100);
  const status = useAnswer("status", { limit });
  const misread = useAnswer("misread", { limit });
  const languages = Object.entries(status.value?.languages ?? {});
  const most = Math.max(...languages.map(([, files]) => files));
  return (
    <>
      <div class="bar">
        <h2>What is indexed</h2>
      </div>
      <Scroller name="statistics">
        <Remarks of={[status, misread]} />
        {status.value && <Figures status={status.value} />}
        <Section title="Languages" items={languages}>
          {([name, files]) => (
            <div class="share">
              <span>{name}</span>
              <span class="extent" style={{ width: `${(100 * files) / most}%` }} />
              <span class="detail">{count(files, "file")}</span>
            </div>
          )}
        </Section>
        <Section
          title="With syntax errors"
          tone="doubt"
          hint="Uses in the parts that could not be read count only as possible."
          items={misread.value?.files}
          total={misread.value?.files_total}
          more={more}
        >
          {({ file, line, reason }) => (
            <FileRow file={file} link={linkToLine(file, line)} detail={`line ${line}: ${reason}`} />
          )}
        </Section>
        <Section title="Skipped" items={status.value?.skipped} total={status.value?.skipped_total} more={more}>
          {({ file, reason }) => <FileRow file={file} detail={reason} title={`${file}: ${reason}`} />}
        </Section>
      </Scroller>
    </>
  );
}
