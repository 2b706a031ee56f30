use naksh_api::requests::{self, InspectWhat as What};
use naksh_api::{self as api, Inspection, Miss, Notes};
use naksh_index::{File, Node, Role};
use naksh_insight::Module;
use naksh_model::FileId;

use super::{charts, modules, paths, routes};
use crate::answers::locate::Wanted;
use crate::answers::show::{kind_name, owned, show_signature, show_symbol, show_violation};
use crate::answers::{Reply, View};
use crate::{Error, Result};

pub fn answer(view: View, arguments: requests::Inspect) -> Result<Reply<Inspection>> {
    let what = arguments.what;
    let target = arguments.target.as_deref();
    let needed = |value: Option<&str>, name: &str, meaning: &str| match value {
        Some(value) => Ok(value.to_owned()),
        None => Err(Error::new(format!("{} needs {name}.", kind_name(what)), format!("Give {meaning}."))),
    };
    Ok(match what {
        What::Modules => {
            let (modules, modules_total) = summaries(view, &view.modules()?);
            Reply::Fields(Inspection::Modules(api::Modules { modules, modules_total }))
        }
        What::Clusters => {
            let (clusters, clusters_total) = summaries(view, &view.cluster_modules());
            Reply::Fields(Inspection::Clusters(api::Clusters { clusters, clusters_total }))
        }
        What::Module | What::Cluster => {
            let all = if what == What::Module { view.modules()? } else { view.cluster_modules() };
            match modules::find(&all, &needed(target, "target", "a module's name")?) {
                Ok(place) => Reply::Fields(Inspection::Module(modules::describe(view, &all, place))),
                Err(miss) => Reply::Miss(miss),
            }
        }
        What::CallPath => {
            let from = locate(view, &needed(target, "target", "the symbol to start from")?)?;
            let to = locate(view, &needed(arguments.to.as_deref(), "to", "the symbol to reach")?)?;
            match (from, to) {
                (Ok(from), Ok(to)) => Reply::Fields(Inspection::CallPath(paths::call_path(view, from, to))),
                (Err(miss), _) | (_, Err(miss)) => Reply::Miss(miss),
            }
        }
        What::CallGraph => call_graph(view, target)?,
        What::Outline => outline(view, needed(target, "target", "a file's path")?)?.map(Inspection::Outline),
        What::Files => Reply::Fields(Inspection::Files(files(view, target)?)),
        What::Routes => routes::answer(view, target)?.map(Inspection::Routes),
        What::Cycles => Reply::Fields(Inspection::Cycles(cycles(view, target)?)),
        What::Complexity => Reply::Fields(Inspection::Complexity(complexity(view, target)?)),
        What::Constraints => Reply::Fields(Inspection::Constraints(constraints(view)?)),
        What::DeadCode | What::Taint => unreachable!("it is answered in a sandbox"),
    })
}

fn locate<'a>(view: View<'a>, name: &str) -> Result<std::result::Result<Node<'a>, Miss>> {
    view.locate_node(&Wanted { name: Some(name.to_owned()), ..Wanted::default() })
}

fn summaries(view: View, all: &[Module]) -> (Vec<api::ModuleSummary>, Option<usize>) {
    view.page.of(all, 50, |module| modules::summary(module, all))
}

fn call_graph(view: View, target: Option<&str>) -> Result<Reply<Inspection>> {
    let Some(name) = target else {
        let all = view.modules()?;
        return Ok(Reply::WithText(Inspection::ModuleChart { modules: all.len() }, modules::chart(&all)));
    };
    Ok(match locate(view, name)? {
        Ok(centre) => charts::call_graph(view, centre).map(Inspection::CallGraph),
        Err(miss) => Reply::Miss(miss),
    })
}

fn files(view: View, target: Option<&str>) -> Result<api::Files> {
    let (files, files_total) = view.page.of(&view.files_in(target)?, 100, |file| api::FileSize {
        file: file.path().to_owned(),
        lines: file.record.lines,
        symbols: file.symbols().len(),
        language: view.language(file).map(|language| language.name.clone()),
    });
    Ok(api::Files { files, files_total })
}

fn outline(view: View, written: String) -> Result<Reply<api::Outline>> {
    let path = view.confine(&written)?.unwrap_or(written);
    let [file] = view.files_named(&path)[..] else { return Ok(Reply::Miss(view.no_such_file(&path))) };
    let (symbols, symbols_total) = view.page.of(file.symbols(), 200, |symbol| api::OutlineSymbol {
        definition: show_symbol(file, symbol),
        signature: show_signature(view, file, symbol),
    });
    Ok(Reply::Fields(api::Outline { file: file.path().to_owned(), symbols, symbols_total }))
}

fn cycles(view: View, target: Option<&str>) -> Result<api::Cycles> {
    let within = view.files_in(target)?;
    let mut all = view.import_cycles();
    all.retain(|cycle| target.is_none() || within.iter().any(|file| cycle.contains(&file.id)));
    let (cycles, cycles_total) = view.page.of(&all, 20, |cycle| {
        let paths: Vec<&str> = cycle.iter().filter_map(|&id| view.index.file(id)).map(File::path).collect();
        let (files, files_total) = api::Page { offset: 0, ..view.page }.of(&paths, 20, |&path| path.to_owned());
        let example = view.cycle_through(cycle[0], &|id| cycle.contains(&id));
        api::Cycle { files, example: example.map(|paths| api::Whole(owned(&paths))), files_total }
    });
    Ok(api::Cycles { cycles, cycles_total })
}

fn complexity(view: View, target: Option<&str>) -> Result<api::Complexity> {
    let mut all = Vec::new();
    for file in view.files_in(target)? {
        if target.is_some() || file.record.role == Role::Source {
            all.extend(file.symbols().iter().filter(|symbol| symbol.kind.is_callable()).map(|symbol| (file, symbol)));
        }
    }
    all.sort_by_key(|(_, symbol)| std::cmp::Reverse(symbol.complexity));
    let (functions, functions_total) = view.page.of(&all, 30, |(file, symbol)| api::ComplexFunction {
        definition: show_symbol(file, symbol),
        complexity: symbol.complexity.into(),
    });
    Ok(api::Complexity { functions, functions_total })
}

fn constraints(view: View) -> Result<api::Constraints> {
    let Some(contract) = view.contract()? else {
        let hint = "There is no mikk.json. The resource mikk://contract gives one to start from.";
        return Ok(api::Constraints { hint: Some(hint.to_owned()), ..api::Constraints::default() });
    };
    let mut rules: Vec<&str> = contract.rules.iter().map(|rule| rule.text.as_str()).collect();
    rules.dedup();
    let (constraints, constraints_total) = view.page.of(&rules, 50, |&rule| rule.to_owned());
    let (violations, violations_total) = view.page.of(&contract.violations(view.insight), 50, show_violation);
    let (decisions, decisions_total) = view.page.of(&contract.decisions, 20, Clone::clone);
    let mut not_understood = None;
    if !contract.problems.is_empty() {
        not_understood = Some(contract.problems.clone());
        view.warn("Some rules of mikk.json were not understood, and are not checked.");
    }
    Ok(api::Constraints {
        constraints,
        constraints_total,
        violations,
        violations_total,
        decisions,
        decisions_total,
        not_understood,
        hint: None,
    })
}

impl<'a> View<'a> {
    /// The indexed files under a path or glob, else those of the module with that name. All, without a target.
    pub(in crate::answers) fn files_in(self, target: Option<&str>) -> Result<Vec<&'a File>> {
        let accepts = self.path_filter(target, &mut Notes::default())?;
        let files: Vec<&File> = self.index.files().filter(|file| file.record.is_indexed() && accepts(file)).collect();
        let Some(name) = target.filter(|_| files.is_empty()) else { return Ok(files) };
        let mut modules = self.modules()?;
        let place = modules::find(&modules, name).map_err(|_| {
            Error::new(
                format!("{name} is no indexed path, glob or module."),
                "inspect with what set to modules lists the modules.",
            )
        })?;
        Ok(modules.swap_remove(place).files)
    }

    /// The sets of files that all import each other, at some remove. The largest first.
    pub(in crate::answers) fn import_cycles(self) -> Vec<Vec<FileId>> {
        let files: Vec<&File> = self.index.files().collect();
        let place = |file: &File| files.partition_point(|other| other.path() < file.path()) as u32;
        let edges = files
            .iter()
            .zip(0..)
            .flat_map(|(file, from)| self.imported_files(file).into_iter().map(move |to| (from, place(to), 1.0)));
        let cycles = naksh_graph::cycles(&naksh_graph::graph(files.len(), edges));
        cycles.into_iter().map(|places| places.into_iter().map(|place| files[place as usize].id).collect()).collect()
    }
}
