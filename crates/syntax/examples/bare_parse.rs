//! The time that tree-sitter alone takes for the files named on stdin, on all cores: the floor for a cold index.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use naksh_syntax::Catalog;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (catalog, next) = (Catalog::new(&[], &Default::default())?, AtomicUsize::new(0));
    let paths = std::io::stdin().lines().collect::<Result<Vec<_>, _>>()?;
    let (threads, began) = (std::thread::available_parallelism()?.get(), Instant::now());
    let work = || {
        while let Some(path) = paths.get(next.fetch_add(1, Ordering::Relaxed)) {
            let text = std::fs::read_to_string(path).unwrap_or_default();
            std::hint::black_box(
                catalog.detect(path, &text).map(|language| catalog.languages()[language].grammar_accepts(&text)),
            );
        }
    };
    std::thread::scope(|scope| (0..threads).for_each(|_| _ = scope.spawn(work)));
    println!("{}", began.elapsed().as_millis());
    Ok(())
}
