//! TypeScript and Go match types by their members' names, so a rename can break a fit that no line spells out.

use naksh_index::{File, Node, Sandbox};
use naksh_model::{DefId, DefKind, Facts, FileId, Flags, LinkKind, Name, Symbol, SymbolKey, SymbolKind};

use super::Obstacle;
use super::family::Family;
use crate::Analysis;

/// The members of a class, an interface, an object or a type written in place, each with whether it is optional.
struct Shape<'s> {
    members: Vec<(&'s str, bool)>,
    is_type: bool,
}

impl Shape<'_> {
    fn fits(&self, wanted: &Shape) -> bool {
        let has = |name: &str| self.members.iter().any(|(own, _)| *own == name);
        !self.is_type && wanted.is_type && wanted.members.iter().all(|&(name, is_optional)| is_optional || has(name))
    }
}

fn is_declared_only(flags: Flags) -> bool {
    flags.intersects(Flags::SIGNATURE | Flags::TYPED)
}

fn shape_around(member: Node<'_>) -> Option<Shape<'_>> {
    let symbol = member.symbol.filter(|symbol| matches!(symbol.kind, SymbolKind::Method | SymbolKind::Property))?;
    let is_sibling = |other: &&Symbol| (other.parent, other.container()) == (symbol.parent, symbol.container());
    let siblings = member.file.symbols().iter().filter(is_sibling);
    let is_in_class = member.parent().is_some_and(|parent| parent.kind() == SymbolKind::Class);
    Some(Shape {
        members: siblings.map(|other| (other.name(), other.flags.contains(Flags::OPTIONAL))).collect(),
        is_type: !is_in_class && is_declared_only(symbol.flags),
    })
}

/// Why the namesake `other` may have to keep one name with `members`, if it may.
pub fn tie(members: &[Node], facts: &Facts, other: DefId) -> Option<&'static str> {
    let holder = facts.container(other).map(|holder| facts[holder].kind).filter(|kind| kind.has_members())?;
    let named = |id: DefId| Some((facts.names.text(facts[id].name?), facts[id].flags.contains(Flags::OPTIONAL)));
    let siblings = facts.defs_in(facts[other].scope).filter(|&id| facts[id].kind != DefKind::Generic);
    let theirs = Shape {
        members: siblings.filter_map(named).collect(),
        is_type: holder != DefKind::Class && is_declared_only(facts[other].flags),
    };
    members.iter().filter_map(|&member| shape_around(member)).find_map(|ours| match holder {
        // An object may be spread into another, or be meant as a part.
        DefKind::Object if ours.is_type => Some("this object may be meant to fit the interface"),
        _ if theirs.fits(&ours) => Some("this class may be meant to fit the interface"),
        _ => ours.fits(&theirs).then_some("what holds the symbol may be meant to fit this type"),
    })
}

/// In Go, a type from outside may fit an interface, by itself or by being embedded, and its methods keep their names.
pub fn unseen_fits<'a>(view: Analysis<'a>, sandbox: &mut Sandbox, family: &Family) -> Vec<Obstacle<'a>> {
    let members = family.members.iter().filter_map(|&member| view.index.symbol(member));
    let Some((home, method)) = members.clone().find(|(file, symbol)| {
        symbol.kind == SymbolKind::Method
            && view.language(file).is_some_and(|language| language.dialect().structural_interfaces)
    }) else {
        return Vec::new();
    };
    let is_declared = |symbol: &Symbol| symbol.kind == SymbolKind::Method && symbol.flags.contains(Flags::SIGNATURE);
    if members.clone().all(|(_, symbol)| is_declared(symbol)) {
        let why = "nothing in the workspace implements it, so something outside may".into();
        return vec![Obstacle { file: home, line: method.name_line, why }];
    }
    let mut obstacles = outside_interfaces(view, sandbox, family, method.name());
    for (file, declared) in
        view.index.symbols_named(method.name()).into_iter().filter(|(_, symbol)| is_declared(symbol))
    {
        let interface = file.reference(declared.parent);
        let is_renamed = family.members.contains(&file.reference(declared.key));
        let is_wanted =
            |name: &str| file.symbols().iter().any(|other| other.parent == declared.parent && other.name() == name);
        // Only a type that stands where the interface is named is likely to be meant for it.
        let mut users: Vec<&File> = view.index.links_to(interface).map(|(user, _)| user).collect();
        users.dedup_by_key(|user| user.id);
        let traces = sandbox.trace(&users.iter().map(|user| user.id).collect::<Vec<_>>());
        for user in users {
            let embedding = traces.get(&user.id).into_iter().flat_map(|trace| &trace.with_foreign_base);
            let is_unproven = |own: &&Symbol| {
                let mut links = user
                    .links
                    .proven
                    .iter()
                    .filter(|link| link.source == own.key && link.kind == LinkKind::MethodImplements);
                !links.any(|link| {
                    view.index
                        .symbol(link.target)
                        .is_some_and(|(holder, other)| holder.reference(other.parent) == interface)
                })
            };
            let is_concerned = |own: &&Symbol| {
                !is_declared(own)
                    && is_wanted(own.name())
                    && (is_renamed || family.members.contains(&user.reference(own.key)))
            };
            let found =
                embedding.filter_map(|&key| user.record.outline.get(key)).filter(is_concerned).find(is_unproven);
            obstacles.extend(found.map(|own| Obstacle {
                file: user,
                line: own.name_line,
                why: format!("{} may fit {} through a type that it embeds", own.container(), declared.container()),
            }));
        }
    }
    obstacles
}

/// The places where a type that has one of the methods may be used as a library's interface.
fn outside_interfaces<'a>(view: Analysis<'a>, sandbox: &mut Sandbox, family: &Family, name: &str) -> Vec<Obstacle<'a>> {
    let members = family.members.iter().filter_map(|&member| view.index.symbol(member));
    let exported = members.filter(|(_, symbol)| symbol.is_public).map(|(file, it)| Node { file, symbol: Some(it) });
    let mut users: Vec<FileId> = Vec::new();
    for holder in exported.filter_map(|method| view.type_that_holds(method)) {
        for (user, link) in view.index.links_to(holder.reference()) {
            users.push(user.id);
            // What names the type may give a value of it to code that does not.
            if link.source != SymbolKey::FILE {
                users.extend(view.index.links_to(user.reference(link.source)).map(|(further, _)| further.id));
            }
        }
    }
    users.sort_unstable();
    users.dedup();

    let name = Name::of(name);
    let key = name.key();
    let is_used_inside =
        family.members.iter().any(|&member| view.index.links_to(member).any(|(_, link)| link.line > 0));
    let has_namesake_outside =
        view.index.files_mentioning(name).any(|file| file.links.external.iter().any(|it| it.name == key));
    let traces = sandbox.trace(&users);
    let mut obstacles = Vec::new();
    for (file, trace) in users.iter().filter_map(|id| view.index.file(*id).zip(traces.get(id))) {
        for handed in
            trace.handed_out.iter().filter(|it| it.methods.iter().any(|method| family.members.contains(method)))
        {
            if handed.is_named || has_namesake_outside || !is_used_inside {
                let why = "its type may have to fit an interface outside the workspace here".into();
                obstacles.push(Obstacle { file, line: handed.line, why });
            }
        }
    }
    obstacles
}
