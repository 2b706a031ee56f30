// Search: by name, by path, by exact text, and by meaning. Each is listed as what it is.
import type { VNode } from "preact";
import type { SearchHit } from "../../generated/core.ts";
import { Aside, Remarks } from "./parts/notices.tsx";
import { FileRow, type Line, Lines, Scroller, Section, Symbols } from "./parts/rows.tsx";
import { address, linkTo, linkToView } from "./state/address.ts";
import { isLoading, useAnswer, useLimit } from "./state/answers.ts";
import { go } from "./state/history.ts";

const STEM_LETTERS = 5;

/** A ranked hit's snippet begins with the block around the match. This is its line with most of the query's words. */
function bestLine({ file, line, start_line = line, snippet }: SearchHit, query: string): Line {
  const stems =
    query
      .toLowerCase()
      .match(/[\p{L}\p{N}]{3,}/gu)
      ?.map((word) => word.slice(0, STEM_LETTERS)) ?? [];
  const lines = snippet.split("\n");
  const scores = lines.map((text) => stems.filter((stem) => text.toLowerCase().includes(stem)).length);
  const best = scores.indexOf(Math.max(...scores));
  return { file, line: start_line + best, text: lines[best] };
}

function Near({ names }: { names: string[] }): VNode {
  return (
    <Aside>
      Names like it:{" "}
      {names.map((query) => (
        <a key={query} class="action" href={linkToView({ view: "search", query })}>
          {query}
        </a>
      ))}
    </Aside>
  );
}

export function SearchResults({ query }: { query: string }): VNode {
  const reranks = address().rerank !== "off";
  const [nameLimit, moreNames] = useLimit(30);
  const [pathLimit, morePaths] = useLimit(10);
  const [lineLimit, moreLines] = useLimit(100);
  const [rankLimit, moreRanks] = useLimit(10);
  const named = useAnswer("find_symbol", { name: query, limit: nameLimit });
  const paths = useAnswer("folder", { containing: query, limit: pathLimit });
  const exact = useAnswer("search_codebase", { query, mode: "literal", limit: lineLimit });
  const exactCount = exact.value?.results_total ?? exact.value?.results.length;
  // The mode auto ranks without the reranker, after its exact hits.
  const ranking = reranks ? { mode: "ranked" } : { mode: "auto", offset: exactCount };
  const ranked = useAnswer("search_codebase", isLoading(exact) ? undefined : { query, ...ranking, limit: rankLimit });
  const rankedTotal = ranked.value?.results_total && ranked.value.results_total - (ranking.offset ?? 0);

  const lineOf = (hit: SearchHit): Line => bestLine(hit, query);
  const isName = !/\s/.test(query);
  const isNowhere = named.miss !== undefined && paths.value?.entries.length === 0 && exactCount === 0;
  const near = named.miss && "near" in named.miss ? named.miss.near : [];
  const switchReranking = (): void => go(linkTo({ rerank: reranks ? "off" : undefined }), "replace");
  const byMeaning = (
    <Lines
      key={`meaning ${isNowhere}`}
      title="Related by meaning"
      match={query}
      hint={isName ? "These need not hold the name." : undefined}
      isClosed={isName && isNowhere}
      items={ranked.value?.results.map(lineOf)}
      total={rankedTotal}
      more={moreRanks}
    />
  );
  return (
    <>
      <div class="bar">
        <h2 title={query}>{isNowhere && isName ? `“${query}” is in no indexed file` : `“${query}”`}</h2>
        <span class="spacer" />
        <label class="detail" title="Order what is related by meaning with the slower, better model">
          <input type="checkbox" checked={reranks} onChange={switchReranking} /> Rerank
        </label>
      </div>
      <Scroller name={`search ${query}`}>
        {isName && isNowhere && near.length > 0 && <Near names={near} />}
        <Symbols title="Symbols" items={named.value?.symbols} total={named.value?.symbols_total} more={moreNames} />
        <Section title="Files" items={paths.value?.entries} total={paths.value?.entries_total} more={morePaths}>
          {({ path }) => <FileRow file={path} />}
        </Section>
        <Lines
          title="Exact text"
          match={query}
          items={exact.value?.results.map(lineOf)}
          total={exactCount}
          more={moreLines}
        />
        {byMeaning}
        {!rankedTotal && moreRanks && ranked.value?.results.length === rankLimit && (
          <button type="button" class="row more" tabIndex={-1} onClick={moreRanks}>
            Rank more files <span class="detail">These are the best {rankLimit}</span>
          </button>
        )}
        {isNowhere && !isName && ranked.value?.results.length === 0 && <Aside>Nothing matches.</Aside>}
        <Remarks of={[named, paths, exact, ranked]} />
      </Scroller>
    </>
  );
}
