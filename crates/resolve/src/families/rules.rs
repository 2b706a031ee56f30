//! The switches by which a family changes what shared code does. Each is named for the one rule that it switches.

pub(crate) struct Rules {
    // Modules and names
    /// All files add their top-level names to one namespace.
    pub shares_root_namespace: bool,
    /// A library may add to a namespace of the workspace, so a name that it lacks is from outside.
    pub libraries_share_namespaces: bool,
    /// A type and a namespace may share a name. A part of a path that has no space of its own is the namespace.
    pub namespaces_apart: bool,
    /// Files of a namespace that repeat a name are built for different systems, so each is a target.
    pub repeats_are_variants: bool,
    /// Nothing is known about how names cross files.
    pub unbound_may_be_anything: bool,
    /// Some files declare names that others see with no import.
    pub has_globals: bool,
    /// A file shows other files only what it exports.
    pub files_hide_unexported: bool,
    /// A glob passes names on, and binds none in its own file.
    pub globs_only_reexport: bool,
    /// A glob of a path includes that file's text, whose names are found through their namespace.
    pub globs_include_text: bool,
    /// A glob of a type or of a standard module brings in only the cases of an enum.
    pub globs_take_variants_only: bool,
    /// An exported glob holds in every file of the project.
    pub has_project_globs: bool,
    /// A macro is never meant by a name that is written as a value or a call, and is seen by place in the text.
    pub macros_apart: bool,
    /// A module is named only where a type may be, so a function may share its name.
    pub modules_are_types: bool,
    /// An extension function is in scope wherever its namespace, or one inside that, is.
    pub extensions_come_by_namespace: bool,
    /// A file's module is an object, which code may pass around.
    pub modules_are_values: bool,
    /// A glob holds only after its place in the text.
    pub globs_come_in_order: bool,

    // Types and members
    /// Types of one name in one scope are one type.
    pub declarations_merge: bool,
    /// A static member and one of instances may share a name.
    pub statics_apart: bool,
    /// The name of a struct that has no fields is also its value.
    pub bare_structs_are_values: bool,
    /// A nested singleton holds the static side of its class.
    pub has_companions: bool,
    /// The name of the module in a mixin whose methods the classes that take the mixin on have themselves.
    pub static_side: Option<&'static str>,
    /// A library's type may pass on to what it holds the members that it lacks.
    pub has_smart_pointers: bool,
    /// The methods of an extension implement only the base that it names.
    pub extensions_implement_one_base: bool,
    /// Code may use a member that only derived types have, or that other code assigns to the object.
    pub members_come_from_anywhere: bool,
    /// A lambda can be given as an interface that has one abstract method.
    pub lambdas_implement_interfaces: bool,
    /// A value fits a type by having its members.
    pub is_structural: bool,
    /// A library's type can be made to conform to a type of the workspace.
    pub conforms_retroactively: bool,
    /// What one language of the family has as a property, another has as its accessors.
    pub accessors_cross_languages: bool,
    /// A value is taken apart into the parameters of its type.
    pub unpacks_parameters: bool,
    /// A library's container does not say what it holds.
    pub containers_are_untyped: bool,
    /// An extension is in scope where its name is, or that of the type which lends it.
    pub extensions_come_by_name: bool,
    /// An extension calls its receiver by a name, and has the `this` of the code around it.
    pub receivers_are_named: bool,

    // Calls
    /// A function may be declared in one place and defined in another, or in each arm of an `#if`.
    pub has_prototypes: bool,
    /// Nothing converts unasked, so an argument of a wrong type is as sure a fault as a wrong count.
    pub types_must_fit: bool,
    /// Each parameter says how it is passed, so whether arguments fit is told from their places and keywords alone.
    pub passing_is_exact: bool,
    /// An overload that needs a variadic parameter is taken only if no other fits.
    pub variadics_come_last: bool,
    /// A call passes over the functions that cannot take its arguments, to extensions and to the scopes around.
    pub calls_pass_over_misfits: bool,
    /// An inferred type parameter is the argument's own type, so no overload can fit closer.
    pub generics_fit_exactly: bool,
    /// A number that is written out takes whichever numeric type is called for.
    pub numbers_adapt: bool,
    /// A call of a library's capitalised name constructs that type.
    pub capitals_construct: bool,
    /// The method that runs when a value is called.
    pub call_method: Option<&'static str>,
    /// A call of a class runs only the constructor that has the name of the class.
    pub constructors_have_names: bool,
    /// To name a function is to call it.
    pub naming_calls: bool,

    // Checks
    /// Members, visibility and counts of arguments are resolved as the compiler does, so a failure is proof.
    pub resolves_exactly: bool,
    /// A result, an initialiser or an assignment whose type plainly clashes with its place is a fault.
    pub checks_types: bool,
    /// A type that does not say that it is abstract must implement every abstract method.
    pub must_implement: bool,
    /// Types are optional, and a value that cannot be what an annotation calls for is a fault.
    pub checks_annotations: bool,
    /// Other code of the same file may not use a private member.
    pub private_stays_in_type: bool,
    /// A pattern or a literal must have as many parts as its tuple, struct or variant.
    pub counts_parts: bool,
    /// A function may have several results, which are no tuple.
    pub has_several_results: bool,
    /// A literal or a pattern with keys names every field, unless it says that there is a rest.
    pub literals_name_all_fields: bool,
    /// A name may be declared once in a module or a type. The family says which declarations clash.
    pub declares_once: bool,
    /// A declaration of several variables assigns those that are there already.
    pub declarations_may_assign: bool,
    /// Types of different names are different, and none converts to another. The family gives each its sort.
    pub is_nominal: bool,
}

impl Rules {
    pub const PLAIN: Rules = Rules {
        shares_root_namespace: false,
        libraries_share_namespaces: false,
        namespaces_apart: false,
        repeats_are_variants: false,
        unbound_may_be_anything: false,
        has_globals: false,
        files_hide_unexported: false,
        globs_only_reexport: false,
        globs_include_text: false,
        globs_take_variants_only: false,
        has_project_globs: false,
        macros_apart: false,
        modules_are_types: false,
        extensions_come_by_namespace: false,
        modules_are_values: false,
        globs_come_in_order: false,
        declarations_merge: false,
        statics_apart: false,
        bare_structs_are_values: false,
        has_companions: false,
        static_side: None,
        has_smart_pointers: false,
        extensions_implement_one_base: false,
        members_come_from_anywhere: false,
        lambdas_implement_interfaces: false,
        is_structural: false,
        conforms_retroactively: false,
        accessors_cross_languages: false,
        unpacks_parameters: false,
        containers_are_untyped: false,
        extensions_come_by_name: false,
        receivers_are_named: false,
        has_prototypes: false,
        types_must_fit: false,
        passing_is_exact: false,
        variadics_come_last: false,
        calls_pass_over_misfits: false,
        generics_fit_exactly: false,
        numbers_adapt: false,
        capitals_construct: false,
        call_method: None,
        constructors_have_names: false,
        naming_calls: false,
        resolves_exactly: false,
        checks_types: false,
        must_implement: false,
        checks_annotations: false,
        private_stays_in_type: false,
        counts_parts: false,
        has_several_results: false,
        literals_name_all_fields: false,
        declares_once: false,
        declarations_may_assign: false,
        is_nominal: false,
    };
}
