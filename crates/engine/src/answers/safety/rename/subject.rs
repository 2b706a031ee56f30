//! Reads what a rename is about: a symbol and its new name, or a file and its new path.

use std::path::Path;

use naksh_api::Miss;
use naksh_index::Node;
use naksh_model::SymbolKind;
use naksh_resolve::paths;
use naksh_vfs::paths::{Place, locate};

use super::Arguments;
use crate::answers::View;
use crate::answers::locate::Wanted;
use crate::{Error, Result};

type Subject<'a> = std::result::Result<(Node<'a>, String), Miss>;

pub fn of<'a>(view: View<'a>, arguments: &Arguments) -> Result<Subject<'a>> {
    let names_symbol = arguments.symbol_name.is_some() || arguments.symbol_uid.is_some();
    let cure = "Give symbol_name and new_name to rename a symbol, or file_path and new_path to move a file.";
    match (&arguments.new_name, &arguments.new_path, &arguments.file_path) {
        (Some(new_name), None, _) => symbol(view, arguments, new_name),
        (None, Some(new_path), Some(file_path)) if !names_symbol => file(view, file_path, new_path),
        (None, None, _) => Err(Error::new("There is no new_name and no new_path.", cure)),
        (None, Some(_), None) => Err(Error::new("new_path needs file_path.", cure)),
        _ => Err(Error::new("One call renames a symbol or moves a file, not both.", cure)),
    }
}

fn symbol<'a>(view: View<'a>, arguments: &Arguments, new_name: &str) -> Result<Subject<'a>> {
    let wanted = Wanted {
        name: arguments.symbol_name.clone(),
        uid: arguments.symbol_uid.clone(),
        file_path: arguments.file_path.clone(),
        kind: None,
    };
    Ok(view.locate_node(&wanted)?.map(|target| {
        let is_its_class = |class: &Node| target.kind() == SymbolKind::Constructor && class.name() == target.name();
        (target.parent().filter(is_its_class).unwrap_or(target), new_name.to_owned())
    }))
}

fn file<'a>(view: View<'a>, file_path: &str, new_path: &str) -> Result<Subject<'a>> {
    let root = &view.workspace.root;
    if root.join(file_path).is_symlink() {
        return Err(Error::new(
            format!("{file_path} is a link."),
            "Move it by hand, or give the file that it leads to.",
        ));
    }
    let from = view.confine(file_path)?;
    if from.as_ref().is_some_and(|path| root.join(path).is_dir()) {
        return Err(Error::new(format!("{file_path} is a folder."), "Move its files one by one."));
    }
    let Some(file) = from.and_then(|path| view.index.file_at(&path)) else {
        return Ok(Err(view.no_such_file(file_path)));
    };
    let written = new_path.replace('\\', "/");
    if written.trim().is_empty() || written.contains(char::is_control) {
        return Err(Error::new(
            "new_path is empty, or holds a control character.",
            "Give a path from the workspace's root.",
        ));
    }
    // Only its folder is followed through links, so that the name keeps the case that it is given.
    let is_folder = written.ends_with('/') || root.join(&written).is_dir();
    let (folder, name) = match written.rsplit_once('/') {
        _ if is_folder => (written.as_str(), paths::file_name(file.path())),
        Some((folder, name)) => (&written[..=folder.len()], name),
        None => ("", written.as_str()),
    };
    match locate(root, Path::new(folder)) {
        Place::Inside(folder) | Place::Missing(folder) if name != ".." => {
            Ok(Ok((Node { file, symbol: None }, paths::join(&folder, name))))
        }
        _ => Err(Error::new(
            format!("{new_path} is outside the workspace."),
            format!("Give a path inside {}.", root.display()),
        )),
    }
}
