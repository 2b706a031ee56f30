//! The `[templates]` section: what renders a template, and with which variables.

use serde::Deserialize;

use super::OutsideNames;
use crate::template::Finding;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Templates {
    /// What a template's name leaves out of its file's.
    pub extension: String,
    /// What a name has in the place of `/`.
    pub separator: Option<char>,
    /// A template may be given any value, and then names its members.
    pub takes_values: bool,
    pub calls: Vec<RenderCall>,
    pub views: Vec<ViewClass>,
    pub handlers: Vec<ViewHandlers>,
    pub controllers: Vec<ViewController>,
    pub components: Vec<ViewComponent>,
    pub offers: Vec<ViewOffer>,
}

/// A call that names a template. An argument is given by its places, from 0, and its keywords.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RenderCall {
    pub names: OutsideNames,
    /// Empty if the templates are those from which the receiver was made.
    pub template: Vec<String>,
    pub finding: Finding,
    /// The dictionary of variables, or the value whose members they are.
    pub context: Vec<String>,
    /// Its other keywords are variables.
    pub keywords: bool,
    /// Methods of its result that add variables.
    pub adders: Vec<String>,
    /// A function that makes a dictionary of the variables whose names it is given.
    pub collector: Option<String>,
    /// Each argument is a template, which is loaded and not yet given anything.
    pub loads: bool,
    /// The template may be missing.
    pub is_optional: bool,
    /// Where it holds: in templates alone, outside them alone, or by default in both.
    pub in_templates: Option<bool>,
    /// The template sees the variables of the one that names it.
    pub inherits: bool,
    /// What the file's name has before the template's.
    pub prefix: String,
}

/// A class that names its template in a field.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ViewClass {
    pub bases: OutsideNames,
    pub template_field: String,
    /// The method that makes the dictionary of variables.
    pub context_method: String,
    /// The variable that holds the view itself.
    pub own_variable: Option<String>,
    pub model_field: String,
    /// The field that gives the model's variable another name than the model's own, in lower case.
    pub name_field: String,
    /// What follows the model's name in that of its variable, and in that of the template where no field gives one.
    pub name_ending: String,
    pub template_ending: String,
    /// The other variables that hold the model.
    pub variables: Vec<String>,
    /// The standard type that holds several, if the variables do.
    pub list: Option<String>,
}

/// A class whose methods return the names of templates.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ViewHandlers {
    pub attributes: OutsideNames,
    /// Methods that add a variable.
    pub adders: Vec<String>,
    /// Types that are made with the name of a template.
    pub holders: Vec<String>,
    /// The attribute that makes a variable of a parameter or of a method's result.
    pub variable_attribute: String,
}

/// A class whose templates are in a folder of its name, each named after a method.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ViewController {
    pub ending: String,
    pub keeps_ending: bool,
    /// Folders and files are in `snake_case`, under those of the modules around the class.
    pub is_snake_case: bool,
    /// Its templates have its instance as their `this`.
    pub is_subject: bool,
}

/// A class whose decorator gives its template.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ViewComponent {
    pub attributes: OutsideNames,
    pub path_key: String,
    pub text_key: String,
    /// The key that names its element.
    pub element_key: String,
}

/// Functions that every template can name.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ViewOffer {
    /// `|` for filters, `%` for tags, and nothing for helpers.
    pub sigil: String,
    /// Those with one of these decorators, by its last name.
    pub decorators: Vec<String>,
    /// The decorator's argument that gives them another name.
    pub name: Vec<String>,
    /// Its argument that names a template, which is given what they return.
    pub template: Vec<String>,
    /// Those of a module whose name ends so.
    pub module_ending: Option<String>,
    /// Those that a call of this lists, in the body of their class.
    pub lister: Option<String>,
}
