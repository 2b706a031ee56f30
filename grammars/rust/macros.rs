// What the macros of well-known libraries make, as far as names and types go.

macro_rules! cfg_if {
    (if #[cfg($test:meta)] { $($item:item)* }) => { $(#[cfg($test)] $item)* };
    (if #[cfg($test:meta)] { $($item:item)* } else { $($other:item)* }) => {
        $(#[cfg($test)] $item)* $(#[cfg(not($test))] $other)*
    };
    (if #[cfg($test:meta)] { $($item:item)* } else if $($rest:tt)*) => {
        $(#[cfg($test)] $item)* #[cfg(not($test))] cfg_if! { if $($rest)* }
    };
    // Statements
    ($($(if #[$test:meta])? { $($code:tt)* })else*) => { $({ $($code)* })* };
}

macro_rules! lazy_static {
    ($($(#[$note:meta])* $access:vis static ref $name:ident: $type:ty = $value:expr;)*) => {
        $($(#[$note])* $access static $name: ::std::sync::LazyLock<$type> = $value;)*
    };
}

macro_rules! thread_local {
    ($($(#[$note:meta])* $access:vis static $name:ident: $type:ty = $value:expr);* $(;)?) => {
        $($(#[$note])* $access static $name: ::std::thread::LocalKey<$type> = $value;)*
    };
}

macro_rules! bitflags {
    ($(
        $(#[$note:meta])* $access:vis struct $name:ident: $bits:ty {
            $($(#[$flag_note:meta])* const $flag:tt = $value:expr;)*
        }
    )*) => {$(
        $(#[$note])* #[derive(Bitflags)] $access struct $name($bits);
        impl $name { $($(#[$flag_note])* pub const $flag: Self = $value;)* }
    )*};
}

macro_rules! pin_project {
    ($($item:tt)*) => { #[derive(PinProject)] $($item)* };
}

macro_rules! ready {
    ($poll:expr $(,)?) => { $poll.__ready };
}

macro_rules! pin {
    ($value:expr $(,)?) => { ::std::pin::Pin::new($value) };
}

macro_rules! r#try {
    ($result:expr $(,)?) => { $result? };
}
