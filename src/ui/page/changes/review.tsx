// The change as one column: the verdict, then each file that it breaks or touches, with breaks on their lines.
import type { VNode } from "preact";
import type { Changes, DiffFile, Source } from "../../../generated/core.ts";
import { Card } from "../code/card.tsx";
import type { LineRange } from "../code/folds.ts";
import type { Note } from "../code/notes.ts";
import { SourcePane } from "../code/source.tsx";
import { Empty, Remarks } from "../parts/notices.tsx";
import { Rows, Scroller } from "../parts/rows.tsx";
import { folderOf, nameInPath } from "../parts/wording.ts";
import { address, linkTo, linkToLine } from "../state/address.ts";
import { go } from "../state/history.ts";
import { pulse } from "../state/pulse.ts";
import { notesIn, useDiff, useVerdict } from "./answers.ts";
import { Size } from "./list.tsx";
import { Summary } from "./summary.tsx";

const CONTEXT_LINES = 3;

function linesToShow({ earlier }: Source, notes: Note[]): LineRange[] {
  const changed = earlier?.hunks.map(([, , first, end]): LineRange => [first + 1, end]) ?? [];
  const noted = notes.map(({ line }): LineRange => [line, line]);
  return [...changed, ...noted].map(([first, last]) => [first - CONTEXT_LINES, last + CONTEXT_LINES]);
}

function FileCard({ file, changed, changes }: { file: string; changed?: DiffFile; changes?: Changes }): VNode {
  const notes = notesIn(file, changes);
  const head = (
    <>
      <h3 class="path" title={file}>
        {folderOf(file) && <span class="folder">{folderOf(file)}/</span>}
        <a href={linkToLine(file, changed ? undefined : notes[0]?.line)}>{nameInPath(file)}</a>
      </h3>
      <span class="detail">{changed ? changed.change !== "modified" && changed.change : "not changed"}</span>
      <span class="spacer" />
      {changed && <Size {...changed} />}
    </>
  );
  return (
    <Card
      name={`change ${file}`}
      file={file}
      compares={changed !== undefined}
      head={head}
      instead={changed?.hidden}
      excerpt={(source) => ({ notes, only: linesToShow(source, notes) })}
    />
  );
}

function BasePicker({ branches = [] }: { branches?: string[] }): VNode {
  const { base = "" } = address();
  const choose = (input: HTMLInputElement): void => go(linkTo({ base: input.value.trim() }));
  return (
    <label class="base">
      against
      <input
        id="base"
        list="branches"
        placeholder="the last commit"
        title="A branch, tag or commit. The change is all since this work parted from it."
        autocomplete="off"
        defaultValue={base}
        key={base}
        onChange={({ currentTarget }) => choose(currentTarget)}
      />
      <datalist id="branches">
        {branches.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </label>
  );
}

export function Review(): VNode {
  const { base } = address();
  const diff = useDiff();
  const verdict = useVerdict();
  const files = diff.value?.files;
  const changes = verdict.value;
  const changed = new Map(files?.map((file) => [file.file, file]));
  const shown = [...changed.values()].sort((a, b) => Number(Boolean(a.hidden)) - Number(Boolean(b.hidden)));
  const broken = [...(changes?.breaks ?? []), ...(changes?.possible_breaks ?? [])];
  // The cause comes before what it breaks, unless there is so much of it that the breaks would be lost.
  const parts = shown.length > 5 ? [broken, shown] : [shown, broken];
  const paths = [...new Set(parts.flat().map(({ file }) => file))];
  return (
    <>
      <div class="bar">
        <h2>{pulse().branch ?? "The work tree"}</h2>
        <BasePicker branches={diff.value?.branches} />
      </div>
      <Scroller name={`review ${base}`}>
        <Remarks of={[diff, verdict]} />
        {files?.length === 0 && (
          <Empty title={base ? `Nothing differs from ${base}` : "Nothing is uncommitted"}>
            Edits show here as they are made. To review commits, name a branch above.
          </Empty>
        )}
        {files && files.length > 0 && changes && <Summary changes={changes} files={files} />}
        <Rows items={paths}>
          {(file) => <FileCard key={file} file={file} changed={changed.get(file)} changes={changes} />}
        </Rows>
      </Scroller>
    </>
  );
}

export function ChangedSource({ file }: { file: string }): VNode {
  return <SourcePane file={file} compares notes={notesIn(file, useVerdict().value)} />;
}
