//! The routes of the workspace, or those of a URL, a file or a handler.

use naksh_api::{self as api, Miss};
use naksh_model::{ANY_METHOD, HTTP_METHODS, SymbolRef};

use crate::Result;
use crate::answers::locate::Wanted;
use crate::answers::show::{show_site, show_symbol};
use crate::answers::{LineReader, Reply, View};

/// Up to this many routes are shown with the requests that reach them.
const FEW: usize = 5;
const REQUESTS: usize = 10;

pub fn answer(view: View, target: Option<&str>) -> Result<Reply<api::Routes>> {
    let places = match target.map(str::trim) {
        None => Vec::from_iter(0..view.routes().len()),
        Some(target) => match find(view, target)? {
            Ok(places) => places,
            Err(miss) => return Ok(Reply::Miss(miss)),
        },
    };
    let shows_requests = target.is_some() && places.len() <= FEW;
    let mut lines = LineReader::new(view);
    let (routes, routes_total) = view.page.of(&places, 100, |&place| {
        let route = &view.routes()[place];
        let handler = route.handler.and_then(|handler| view.index.symbol(handler));
        let sites = if shows_requests { view.requests_of_route(place) } else { Vec::new() };
        let (requests, requests_total) =
            view.page.of_any(&sites, REQUESTS, |site| show_site(view, site, "/", &mut lines));
        api::Route {
            method: route.method.clone(),
            path: route.path.clone(),
            framework: route.framework.clone(),
            file: view.index.file(route.within.file).map(|file| file.path().to_owned()),
            line: route.line,
            handler: handler.map(|(file, symbol)| show_symbol(file, symbol)),
            unsure: route.doubt.map(str::to_owned),
            requests,
            requests_total,
        }
    });
    Ok(Reply::Fields(api::Routes { routes, routes_total }))
}

fn find(view: View, target: &str) -> Result<std::result::Result<Vec<usize>, Miss>> {
    let is_method = |word: &str| word == ANY_METHOD || HTTP_METHODS.contains(&word);
    let method = target.split_once(' ').map(|(method, url)| (method.to_uppercase(), url.trim()));
    if let Some((method, url)) = method.filter(|(method, _)| is_method(method)) {
        return Ok(Ok(at_url(view, &method, url)));
    }
    let is_url = target.starts_with('/') || target.contains("://");
    let serves = |is_meant: &dyn Fn(SymbolRef) -> bool| {
        let touches = |place: &usize| {
            let route = &view.routes()[*place];
            [Some(route.within), route.handler, route.class].into_iter().flatten().any(is_meant)
        };
        (0..view.routes().len()).filter(touches).collect()
    };
    let at_url = is_url.then(|| at_url(view, ANY_METHOD, target));
    if at_url.as_ref().is_none_or(Vec::is_empty)
        && let Ok(files) = view.files_in(Some(target))
    {
        let files: rustc_hash::FxHashSet<_> = files.iter().map(|file| file.id).collect();
        return Ok(Ok(serves(&|symbol| files.contains(&symbol.file))));
    }
    if let Some(places) = at_url {
        return Ok(Ok(places));
    }
    let node = view.locate_node(&Wanted { name: Some(target.to_owned()), ..Wanted::default() })?;
    Ok(node.map(|node| {
        let members = view.with_members(node);
        serves(&|symbol| view.index.graph().id(symbol).is_some_and(|id| members.binary_search(&id).is_ok()))
    }))
}

/// The routes that answer it; else those that lie under it, or that end in it.
fn at_url(view: View, method: &str, url: &str) -> Vec<usize> {
    let table = view.index.routes();
    let path = url.split(['?', '#']).next().unwrap_or_default();
    let path = path.split_once("://").map_or(path, |(_, rest)| rest.find('/').map_or("", |start| &rest[start..]));
    let path = format!("/{}", path.trim_start_matches('/'));
    let exact = table.at(method, std::slice::from_ref(&path));
    if !exact.routes.is_empty() {
        if !exact.is_sure {
            view.warn("No route is known to answer that URL. These may.");
        }
        return exact.routes;
    }
    let folder = format!("{}/", path.trim_end_matches('/'));
    let mut near = table.at(ANY_METHOD, std::slice::from_ref(&path)).routes;
    if near.is_empty() {
        near.extend((0..table.all.len()).filter(|&place| table.all[place].path.starts_with(&folder)));
    }
    if near.is_empty() {
        near = table.at(method, &[format!("${{base}}{path}")]).routes;
    }
    let instead = if near.is_empty() { "" } else { " These have another method, or lie under it, or end in it." };
    view.warn(&format!("No route was found that answers that URL.{instead}"));
    near
}
