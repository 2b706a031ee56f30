//! Decides which definitions are symbols, and gives each use its line and the symbol around it.

use std::cmp::Reverse;

use naksh_model::{
    DefId, DefKind, Facts, Flags, Name, NameId, Outline, Overloads, PackedDetails, ScopeId, Span, Symbol, SymbolKey,
    SymbolKind, Visibility, Wording,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::draft::Draft;
use crate::language::Spec;
use crate::{Lines, signature};

const CONTAINER_DEPTH: usize = 8;

pub fn build(Draft { facts, sites, forks, made, erased, .. }: &mut Draft, text: &str, spec: &Spec) -> Outline {
    let lines = Lines::new(text);
    let text = &*made.after(text);
    let dialect = &spec.dialect;
    let mut order: Vec<(DefId, SymbolKind)> = facts.def_ids().filter_map(|id| Some((id, kind(facts, id)?))).collect();
    // A field's own declaration names it, wherever the assignments to it stand.
    order.sort_by_key(|(id, _)| (facts[*id].flags.contains(Flags::ASSIGNED), sites[id.0 as usize].span.start, *id));

    let mut symbols: Vec<(Symbol, Span, DefId)> = Vec::with_capacity(order.len());
    let mut packed = PackedDetails::default();
    let mut latest: FxHashMap<(ScopeId, NameId), usize> = FxHashMap::default();
    let mut last_in_scope: FxHashMap<ScopeId, usize> = FxHashMap::default();
    let mut repeats: FxHashMap<Name, u32> = FxHashMap::default();
    let mut taken: FxHashSet<SymbolKey> = FxHashSet::from_iter([SymbolKey::FILE]);
    for (id, kind) in order {
        let (def, site) = (&facts[id], &sites[id.0 as usize]);
        let Some(name) = def.name else { continue };
        let written = made.written_site(site);
        let end_line = lines.line_of(written.span.end.saturating_sub(1).max(written.span.start));
        if let Some(&index) = latest.get(&(def.scope, name)) {
            let (earlier, span, _) = &mut symbols[index];
            let continues_signature = dialect.overloads == Overloads::Merged
                && earlier.flags.contains(Flags::SIGNATURE)
                && earlier.kind == kind
                && earlier.flags.contains(Flags::STATIC) == def.flags.contains(Flags::STATIC)
                && last_in_scope.get(&def.scope) == Some(&index);
            let is_clause = dialect.has_clauses
                && kind.is_callable()
                && earlier.kind == kind
                && earlier.flags.contains(Flags::ABSTRACT) == def.flags.contains(Flags::ABSTRACT)
                && usize::from(earlier.parameters) == def.params().len();
            let continues_signature = continues_signature || is_clause;
            if continues_signature {
                (earlier.end_line, span.end, earlier.flags) = (end_line, site.span.end, def.flags);
                earlier.complexity = complexity(forks, *span);
            }
            if continues_signature || kind.is_data() && (earlier.kind.is_data() || def.flags.contains(Flags::ASSIGNED))
            {
                if def.flags.contains(Flags::ASSIGNED) {
                    facts[id].visibility = earlier.visibility;
                }
                facts[id].symbol = Some(earlier.key);
                continue;
            }
        }
        let container = container_names(facts, id);
        let path = Name::of(&container).join(facts.names.name(name));
        let ordinal = *repeats.entry(path).and_modify(|count| *count += 1).or_default();
        let mut key = SymbolKey(path.join(Name::tag(ordinal.into())).short());
        while !taken.insert(key) {
            key.0 = key.0.wrapping_add(1);
        }
        let signature = signature::of(text, def, site, sites, dialect);
        let symbol = Symbol {
            visibility: def.visibility,
            is_public: def.visibility.is_public()
                || spec.conventions.unit_is_public
                    && (Visibility::ParentModule..=Visibility::Unit).contains(&def.visibility),
            complexity: complexity(forks, site.span),
            parameters: def
                .params()
                .iter()
                .filter(|&&param| !facts[param].flags.contains(Flags::RECEIVER))
                .count()
                .min(255) as u8,
            test_role: kind.is_callable().then(|| spec.tests.role(facts, id, facts.names.text(name))).flatten(),
            details: crate::details::pack(facts, sites, text, id, &mut packed),
            key,
            wording: Wording::new(&container, facts.names.text(name), &signature),
            kind,
            flags: if made.chunk_at(site.name.start).is_some() { def.flags | Flags::MADE } else { def.flags },
            ordinal,
            parent: SymbolKey::FILE,
            doc_line: lines.line_of(written.doc_at.min(written.span.start)),
            start_line: lines.line_of(written.span.start.min(written.name.start)),
            name_line: lines.line_of(written.name.start),
            end_line: end_line.max(lines.line_of(written.name.start)),
        };
        latest.insert((def.scope, name), symbols.len());
        last_in_scope.insert(def.scope, symbols.len());
        symbols.push((symbol, site.span, id));
        facts[id].symbol = Some(key);
    }
    symbols.sort_by_key(|(_, span, id)| (span.start, Reverse(span.end), *id));
    for (symbol, _, id) in &mut symbols {
        symbol.parent = owners(facts, *id).find_map(|owner| facts[owner].symbol).unwrap_or(SymbolKey::FILE);
    }
    place_uses(&mut facts.uses, &symbols, &lines);
    place_uses(&mut facts.labels, &symbols, &lines);
    place_uses(&mut facts.quotes, &symbols, &lines);
    if dialect.binds_names {
        facts.line_lengths = text.split_inclusive('\n').map(|line| line.len() as u32).collect();
    }
    if !made.chunks.is_empty() {
        made.settle(facts, sites, &lines);
        symbols.sort_by_key(|(_, _, id)| (facts[*id].span.start, Reverse(facts[*id].span.end)));
    }
    facts.conversions.iter_mut().for_each(|conversion| conversion.line = lines.line_of(conversion.span.start));
    facts.unpackings.iter_mut().for_each(|unpacking| unpacking.line = lines.line_of(unpacking.span.start));
    let mut symbols: Vec<Symbol> = symbols.into_iter().map(|(symbol, ..)| symbol).collect();
    symbols.shrink_to_fit();
    let mut outline = Outline::new(symbols, packed);
    outline.erased = erased.iter().map(|span| (lines.line_of(span.start), lines.line_of(span.end))).collect();
    outline.test_blocks = spec.tests.blocks(facts, &lines);
    outline
}

fn owners(facts: &Facts, def: DefId) -> impl Iterator<Item = DefId> {
    let next = |inner: &DefId| facts.scope_chain(facts[*inner].scope).find_map(|scope| facts[scope].owner);
    std::iter::successors(next(&def), next)
}

fn container_names(facts: &Facts, def: DefId) -> String {
    let shown = |owner: DefId| match facts[owner].kind {
        DefKind::Module if facts[owner].flags & (Flags::HIDDEN | Flags::QUALIFIES) == Flags::HIDDEN => None,
        _ if facts.container(owner).is_some_and(|tag| facts[tag].flags.contains(Flags::PROPS)) => None,
        _ => facts[owner].known_as(),
    };
    let mut names: Vec<&str> =
        owners(facts, def).filter_map(shown).take(CONTAINER_DEPTH).map(|name| facts.names.text(name)).collect();
    names.reverse();
    names.join(".")
}

fn kind(facts: &Facts, id: DefId) -> Option<SymbolKind> {
    let def = &facts[id];
    if def.name.is_none() || def.flags.contains(Flags::HIDDEN) {
        return None;
    }
    let is_member = facts.container(id).is_some_and(|owner| facts[owner].kind.has_members());
    Some(match def.kind {
        DefKind::Module | DefKind::Mixin => SymbolKind::Module,
        DefKind::Class => SymbolKind::Class,
        DefKind::Interface => SymbolKind::Interface,
        DefKind::Struct => SymbolKind::Struct,
        DefKind::Enum => SymbolKind::Enum,
        DefKind::Trait => SymbolKind::Trait,
        DefKind::Type => SymbolKind::Type,
        DefKind::Variant => SymbolKind::Constant,
        DefKind::Macro => SymbolKind::Macro,
        DefKind::Constructor => SymbolKind::Constructor,
        DefKind::Function if is_member => SymbolKind::Method,
        DefKind::Function => SymbolKind::Function,
        DefKind::Parameter if is_member && def.flags.contains(Flags::FIELD) => SymbolKind::Property,
        DefKind::Variable if def.flags.contains(Flags::ASSIGNED) => SymbolKind::Property,
        DefKind::Variable if !is_member && !facts.is_top(def.scope) => return None,
        DefKind::Variable if def.flags.contains(Flags::CONSTANT) => SymbolKind::Constant,
        DefKind::Variable if is_member => SymbolKind::Property,
        DefKind::Variable => SymbolKind::Variable,
        DefKind::Object | DefKind::Extension | DefKind::Generic | DefKind::Parameter | DefKind::Alias => return None,
    })
}

/// One more than the number of `forks` in `span`.
fn complexity(forks: &[u32], span: Span) -> u16 {
    let before = |byte: u32| forks.partition_point(|&fork| fork < byte);
    (1 + before(span.end).saturating_sub(before(span.start))).min(u16::MAX.into()) as u16
}

fn place_uses(uses: &mut [naksh_model::Use], symbols: &[(Symbol, Span, DefId)], lines: &Lines) {
    uses.sort_by_key(|mention| mention.at);
    let mut upcoming =
        symbols.iter().filter(|(symbol, ..)| !symbol.flags.intersects(Flags::ASSIGNED | Flags::KEY)).peekable();
    let mut open: Vec<(SymbolKey, u32)> = Vec::new();
    for mention in uses {
        while let Some((symbol, span, _)) = upcoming.next_if(|(_, span, _)| span.start <= mention.at) {
            open.push((symbol.key, span.end));
        }
        while open.pop_if(|(_, end)| *end <= mention.at).is_some() {}
        mention.within = open.last().map_or(SymbolKey::FILE, |(key, _)| *key);
        mention.line = lines.line_of(mention.at);
    }
}
