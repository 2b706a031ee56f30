//! Whether an undecided use can mean a symbol of its name.
//!
//! Invariant: a use is ruled out only by a rule of its language, and never for being unlikely.

use std::cell::OnceCell;

use naksh_index::{File, Node, NodeId, is_base};
use naksh_model::{
    Doubt, FileId, Flags, Key, Link, Name, Passing, Symbol, SymbolKey, SymbolKind, SymbolRef, Undecided, Visibility,
};
use rustc_hash::FxHashSet;

use crate::Analysis;
use crate::hierarchy::Kin;

/// Beyond this many, the types or modules around a symbol are not searched.
const MOST_VISITED: usize = 400;

/// A symbol, as undecided uses are held against it.
pub struct Candidate<'a> {
    view: Analysis<'a>,
    file: &'a File,
    symbol: &'a Symbol,
    overridden: OnceCell<Vec<SymbolRef>>,
    is_module_loose: OnceCell<bool>,
    /// The uses are those of another workspace, whose ids mean nothing here.
    is_abroad: bool,
    /// The names of the classes through which one of its holder's instances can be seen.
    views: OnceCell<Option<FxHashSet<Key>>>,
}

impl<'a> Candidate<'a> {
    pub fn new(view: Analysis<'a>, file: &'a File, symbol: &'a Symbol) -> Candidate<'a> {
        Candidate {
            view,
            file,
            symbol,
            overridden: OnceCell::new(),
            is_module_loose: OnceCell::new(),
            is_abroad: false,
            views: OnceCell::new(),
        }
    }

    /// For the uses of another workspace, which may hold the symbol's module as a value.
    pub fn abroad(view: Analysis<'a>, file: &'a File, symbol: &'a Symbol, is_module_loose: bool) -> Candidate<'a> {
        Candidate { is_module_loose: is_module_loose.into(), is_abroad: true, ..Candidate::new(view, file, symbol) }
    }

    pub fn may_be_meant(&self, user: &File, mention: &Undecided) -> bool {
        self.is_in_reach(user, mention)
            && (self.is_abroad || self.is_rival(user, mention))
            && self.takes_arguments(user, mention)
    }

    /// Leaves the arguments out, which an edit may just have put at odds with the symbol.
    pub fn is_in_reach(&self, user: &File, mention: &Undecided) -> bool {
        if self.view.system(user) != self.view.system(self.file) {
            return false;
        }
        let Some(language) = self.view.language(self.file) else { return true };
        if mention.clues.is_on_super && mention.doubt == Doubt::NoSuchMember && !self.is_abroad {
            return self.may_come_after(user, mention.source);
        }
        let is_member_in_doubt = matches!(mention.doubt, Doubt::UnknownReceiver | Doubt::NoSuchMember);
        if !is_member_in_doubt || !mention.clues.is_on_object {
            return true;
        }
        let symbol = self.symbol;
        let conventions = language.conventions();
        if conventions.modules_are_values && symbol.container().is_empty() {
            return self.may_be_on_module(user);
        }
        let is_of_type = matches!(symbol.kind, SymbolKind::Method | SymbolKind::Property | SymbolKind::Constant);
        if !is_of_type || user.record.language() != self.file.record.language() {
            return true;
        }
        let is_shared = |holder: &Symbol| holder.flags.contains(Flags::OPEN) || holder.kind == SymbolKind::Trait;
        let is_hidden = match symbol.visibility {
            Visibility::OwnObject => true,
            Visibility::Private => {
                (self.is_abroad || user.id != self.file.id)
                    && !self.file.record.outline.get(symbol.parent).is_some_and(is_shared)
            }
            _ => false,
        };
        // What a type lacks may have been made private a moment ago.
        let is_unknown = mention.doubt == Doubt::UnknownReceiver;
        !(is_unknown && is_hidden && conventions.enforces_private
            || is_unknown && symbol.flags.contains(Flags::STATIC) && conventions.statics_need_type)
    }

    fn overridden(&self) -> &[SymbolRef] {
        self.overridden.get_or_init(|| self.view.overridden(self.file.reference(self.symbol.key)))
    }

    fn is_rival(&self, user: &File, mention: &Undecided) -> bool {
        let rivals = &user.links.rivals;
        let later = &rivals[rivals.partition_point(|(at, _)| *at < mention.at)..];
        let mut own = later.iter().take_while(|(at, _)| *at == mention.at).peekable();
        own.peek().is_none()
            || own.any(|(_, rival)| *rival == self.file.reference(self.symbol.key) || self.overridden().contains(rival))
    }

    fn takes_arguments(&self, user: &File, mention: &Undecided) -> bool {
        let (Some(given), Some(language)) = (mention.clues.arguments, self.view.language(self.file)) else {
            return true;
        };
        let symbol = self.symbol;
        let conventions = language.conventions();
        let details = self.file.record.outline.details(symbol);
        // A decorator may give a function other parameters.
        let is_as_written = !language.dialect().rebinding || details.attributes.is_empty();
        if mention.doubt != Doubt::UnknownReceiver
            || symbol.kind != SymbolKind::Method
            || symbol.flags.intersects(Flags::GETTER | Flags::VARIADIC | Flags::FIELD | Flags::LAMBDA)
            || user.record.language() != self.file.record.language()
            || !is_as_written
        {
            return true;
        }
        let mut least = 0;
        let mut most = 0;
        for parameter in
            details.parameters.iter().filter(|it| !matches!(it.passing, Passing::ByName | Passing::AsBlock))
        {
            least += usize::from(!parameter.flags.intersects(Flags::OPTIONAL | Flags::VARIADIC | Flags::RECEIVER));
            most += if parameter.flags.contains(Flags::VARIADIC) { usize::from(u8::MAX) } else { 1 };
        }
        // Ruby 2 takes a hash for keywords.
        most += usize::from(details.parameters.iter().any(|parameter| parameter.passing == Passing::ByName));
        // An override has the default values of what it overrides.
        let may_lack = !conventions.refuses_too_few_arguments || symbol.flags.contains(Flags::OVERRIDE);
        (may_lack || usize::from(given) >= least)
            && (!conventions.refuses_too_many_arguments || usize::from(given) <= most)
    }

    /// Whether a value in `user` may be the module of this top-level symbol, or one that offers it.
    fn may_be_on_module(&self, user: &File) -> bool {
        let mut imported = user.dependencies.iter().filter_map(|&(id, _)| self.view.index.file(id));
        user.links.loose.loads_any
            || !self.is_abroad && imported.any(|file| file.links.loose.loads_any)
            || *self.is_module_loose.get_or_init(|| self.find_is_module_loose())
    }

    fn find_is_module_loose(&self) -> bool {
        let mut seen: FxHashSet<FileId> = FxHashSet::from_iter([self.file.id]);
        let mut pending = vec![self.file];
        while let Some(module) = pending.pop() {
            for holder in self.view.index.files_holding_module(module.id) {
                if holder.links.loose.handed.contains(&module.id) || seen.len() > MOST_VISITED {
                    return true;
                }
                pending.extend(seen.insert(holder.id).then_some(holder));
            }
            pending.extend(self.package_of(module).filter(|package| seen.insert(package.id)));
        }
        false
    }

    /// The file of the package that has `module` as a member.
    fn package_of(&self, module: &File) -> Option<&'a File> {
        let name = self.view.language(module)?.conventions().package_file.as_ref()?;
        let folder = module.folder();
        let is_package = module.path().rsplit('/').next() == Some(name);
        let folder = if is_package { folder.rsplit_once('/').map_or("", |(parent, _)| parent) } else { folder };
        self.view.index.file_at(format!("{folder}/{name}").trim_start_matches('/'))
    }

    /// Whether `link`, which leads to a method that this one overrides, may run this one.
    pub fn may_be_run_by(&self, user: &File, link: &Link) -> bool {
        let Ok(place) = user.links.receivers.binary_search_by_key(&link.at, |(at, _)| *at) else { return true };
        let Some(class) = user.links.receivers[place].1 else {
            let has_mixins = self.view.language(user).is_none_or(|language| language.dialect().untyped);
            return has_mixins && self.may_come_after(user, link.source);
        };
        let base = self.view.index.symbol(link.target).and_then(|(file, base)| file.record.outline.get(base.parent));
        let Some((views, base)) = self.views.get_or_init(|| self.find_views()).as_ref().zip(base) else { return true };
        views.contains(&class) || !views.contains(&Name::of(base.name()).key())
    }

    /// Whether `super` in the code of `source` may lead to the symbol. Where a class has several bases, that can be one
    /// beside the caller's class, but none that derives from it.
    fn may_come_after(&self, user: &File, source: SymbolKey) -> bool {
        let index = self.view.index;
        let around = self.view.node_id(user, source).map(|id| index.node(id));
        let class = std::iter::successors(around, |node| node.parent()).find(|node| !node.kind().is_callable());
        let class =
            class.filter(|class| class.kind() == SymbolKind::Class).and_then(|it| index.graph().id(it.reference()));
        let holder = self.holder().filter(|&holder| index.node(holder).kind() == SymbolKind::Class);
        let Some(heirs) = class.zip(holder).and_then(|(class, _)| self.heirs_of(class)) else {
            return true;
        };
        let Some(kin) = self.view.with_kin(heirs.clone(), Kin::Bases, MOST_VISITED) else { return true };
        let has_unseen_base = |&id: &NodeId| {
            let Node { file, symbol: Some(symbol) } = index.node(id) else { return true };
            let linked = file.links_from(symbol.key).filter(|link| is_base(link.kind)).count();
            file.record.outline.details(symbol).bases.len() > linked
        };
        let may_be_kin = |holder| kin.contains(&holder) || heirs[1..].iter().any(has_unseen_base);
        holder.is_some_and(|holder| !heirs.contains(&holder) && may_be_kin(holder))
    }

    fn holder(&self) -> Option<NodeId> {
        self.view.node_id(self.file, Some(self.symbol.parent).filter(|key| *key != SymbolKey::FILE)?)
    }

    /// It comes first itself. `None` if they are too many.
    fn heirs_of(&self, class: NodeId) -> Option<Vec<NodeId>> {
        self.view.with_kin(vec![class], Kin::Heirs, MOST_VISITED)
    }

    fn find_views(&self) -> Option<FxHashSet<Key>> {
        let types = self.view.with_kin(self.heirs_of(self.holder()?)?, Kin::Bases, MOST_VISITED)?;
        Some(types.into_iter().map(|id| Name::of(self.view.index.node(id).name()).key()).collect())
    }
}
