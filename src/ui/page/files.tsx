// The tree of files, with the outline of the open one.
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { FolderEntry } from "../../generated/core.ts";
import { SourcePane, useSource } from "./code/source.tsx";
import { Icon } from "./parts/icon.tsx";
import { Empty, Remarks } from "./parts/notices.tsx";
import { FileRow, Rows, Scroller, SymbolRow } from "./parts/rows.tsx";
import { nameInPath, number } from "./parts/wording.ts";
import { address, linkTo, NO_FILE } from "./state/address.ts";
import { useAnswer, useLimit } from "./state/answers.ts";

const FIRST_ENTRIES = 500;
const DATA = ["property", "constant", "variable"];

/** Nothing, unless `file` is the open one. Fields are left to the source's own list of symbols. */
export function OpenFileOutline({ file }: { file: string }): VNode | null {
  const symbols = useSource(address().file === file ? file : undefined).value?.symbols;
  if (!symbols) return null;
  return (
    <div class="nested">
      <Rows items={symbols.filter(({ kind, container }) => !container || !DATA.includes(kind))}>
        {(symbol) => (
          <div key={symbol.id} class={symbol.container ? "member" : ""}>
            <SymbolRow symbol={symbol} label={symbol.name} detail={symbol.name_line} />
          </div>
        )}
      </Rows>
    </div>
  );
}

function Branch({ entry: { path, files = 0 }, isAlone }: { entry: FolderEntry; isAlone: boolean }): VNode {
  const holdsOpenFile = address().file?.startsWith(`${path}/`) ?? false;
  const [isOpen, setOpen] = useState(holdsOpenFile || isAlone);
  useLayoutEffect(() => {
    if (holdsOpenFile) setOpen(true);
  }, [holdsOpenFile]);
  return (
    <>
      <button type="button" class="row" tabIndex={-1} aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <Icon name="chevron" />
        <span class="label">{nameInPath(path)}</span>
        <span class="detail">{number(files)}</span>
      </button>
      {isOpen && (
        <div class="nested">
          <Folder path={path} />
        </div>
      )}
    </>
  );
}

function Leaf({ entry: { path, skipped } }: { entry: FolderEntry }): VNode {
  return (
    <>
      <FileRow
        file={path}
        link={linkTo({ ...NO_FILE, file: path })}
        lead={<span class="icon" />}
        label={nameInPath(path)}
        detail={skipped && "skipped"}
        title={skipped ? `${path} is not indexed: ${skipped}` : path}
      />
      <OpenFileOutline file={path} />
    </>
  );
}

function Folder({ path }: { path?: string }): VNode {
  const [limit, more] = useLimit(FIRST_ENTRIES);
  const asked = useAnswer("folder", { path, limit });
  const entries = asked.value?.entries;
  return (
    <>
      <Remarks of={[asked]} />
      <Rows items={entries} total={asked.value?.entries_total} more={more}>
        {(entry) =>
          entry.files ? (
            <Branch key={entry.path} entry={entry} isAlone={entries?.length === 1} />
          ) : (
            <Leaf key={entry.path} entry={entry} />
          )
        }
      </Rows>
    </>
  );
}

export function FileTree(): VNode {
  return (
    <Scroller name="files">
      <Folder />
    </Scroller>
  );
}

/** While no file is open. */
export function FrontPage(): VNode | null {
  const entries = useAnswer("folder", { limit: FIRST_ENTRIES }).value?.entries;
  if (!entries) return null;
  const readme = entries.find(({ path, files, skipped }) => !files && !skipped && /^readme\b/i.test(path));
  if (readme) return <SourcePane file={readme.path} />;
  return <Empty title={entries.length > 0 ? "Choose a file" : "This workspace is empty"} />;
}
