use naksh_api as api;
use naksh_ide::{Test, TestsReached};

use crate::answers::View;
use crate::answers::show::unless_empty;

pub(super) fn show_test(view: View, test: &Test) -> api::ReachedTest {
    api::ReachedTest {
        file: test.file.path().to_owned(),
        name: test.name.unwrap_or("*").to_owned(),
        class: unless_empty(&test.class),
        via: test.via.iter().map(|&node| view.index.node(node).label()).collect(),
        possible: test.is_possible.then_some(true),
    }
}

pub(super) fn tests_with_warning<'a>(view: View, reached: TestsReached<'a>) -> Vec<Test<'a>> {
    if reached.is_cut {
        view.warn("So much code may reach this that only the nearest tests are listed. Run them all.");
    }
    reached.tests
}

pub(super) fn warn_of_tests_left_out(view: View, files: usize) {
    if files > 0 {
        view.warn("Most tests may reach this change, so only the nearest are selected. Run them all before you merge.");
    }
}
