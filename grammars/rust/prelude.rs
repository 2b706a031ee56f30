// The parts of the standard library through which a program's own types travel.
// An associated type stands as a parameter of the same name, and every closure as a function type.
// A function is `approximate` if some calls of it have another result.

struct String;
struct Box<T>;
struct Rc<T>;
struct Arc<T>;
struct Weak<T>;
struct Pin<T>;
struct Cow<T>;
struct MutexGuard<T>;
struct Mutex<T>;
struct RwLock<T>;
struct RefCell<T>;
struct Cell<T>;
struct OnceLock<T>;
struct LazyLock<T>;
type OnceCell<T> = OnceLock<T>;
type Ref<T> = MutexGuard<T>;
type RefMut<T> = MutexGuard<T>;

trait Deref {}
trait Future<Output> { const __awaited: Output; }
trait AsRef<T> { #[approximate] fn as_ref(&self) -> T; }
trait Into<T> { #[approximate] fn into(self) -> T; }
impl<T> Box<T> { type Target = T; fn new(value: T) -> Box<T>; fn pin(value: T) -> Pin<T>; fn as_ref(&self) -> T; fn as_mut(&self) -> T; }
impl<T> Rc<T> { type Target = T; fn new(value: T) -> Rc<T>; fn clone(value: Rc<T>) -> Rc<T>; fn as_ref(&self) -> T; }
impl<T> Arc<T> { type Target = T; fn new(value: T) -> Arc<T>; fn clone(value: Arc<T>) -> Arc<T>; fn as_ref(&self) -> T; }
impl<T> Weak<T> { fn upgrade(&self) -> Option<Arc<T>>; }
impl<T> Pin<T> { type Target = T; fn new(value: T) -> Pin<T>; fn as_mut(&self) -> Pin<T>; fn get_mut(self) -> T; }
impl<T> Cow<T> { type Target = T; #[approximate] fn into_owned(self) -> T; }
impl<T> LazyLock<T> { type Target = T; }
impl<T> MutexGuard<T> { type Target = T; }
impl<T> Mutex<T> { fn new(value: T) -> Mutex<T>; fn lock(&self) -> Result<MutexGuard<T>>; fn try_lock(&self) -> Result<MutexGuard<T>>; }
impl<T> RwLock<T> { fn new(value: T) -> RwLock<T>; fn read(&self) -> Result<MutexGuard<T>>; fn write(&self) -> Result<MutexGuard<T>>; }
impl<T> RefCell<T> { fn new(value: T) -> RefCell<T>; fn borrow(&self) -> Ref<T>; fn borrow_mut(&self) -> Ref<T>; fn into_inner(self) -> T; }
impl<T> Cell<T> { fn get(&self) -> T; fn take(&self) -> T; }
impl<T> OnceLock<T> { fn get(&self) -> Option<T>; fn get_or_init(&self) -> T; }

fn take<T>(place: T) -> T;
fn replace<T>(place: T, value: T) -> T;
fn once<T>(value: T) -> Iterator<T>;

pub use Option::*;
pub use Result::*;

enum Option<T> { None, Some(T) }
impl<T> Option<T> {
    const __ok: T;
    const __item: T;
    fn unwrap(self) -> T;
    fn expect(self) -> T;
    fn unwrap_or(self) -> T;
    fn unwrap_or_else(self) -> T;
    fn unwrap_or_default(self) -> T;
    fn get_or_insert_with(self) -> T;
    fn insert(self) -> T;
    fn as_ref(self) -> Option<T>;
    fn as_mut(self) -> Option<T>;
    #[approximate] fn as_deref(self) -> Option<T>;
    #[approximate] fn as_deref_mut(self) -> Option<T>;
    fn take(self) -> Option<T>;
    fn replace(self) -> Option<T>;
    fn cloned(self) -> Option<T>;
    fn copied(self) -> Option<T>;
    fn or(self) -> Option<T>;
    fn or_else(self) -> Option<T>;
    fn flatten(self) -> T;
    fn ok_or<E>(self, error: E) -> Result<T, E>;
    fn ok_or_else<E>(self, error: fn() -> E) -> Result<T, E>;
    fn iter(self) -> Iterator<T>;
    fn into_iter(self) -> Iterator<T>;
    fn filter(self, test: fn(T)) -> Option<T>;
    fn is_some_and(self, test: fn(T));
    fn is_none_or(self, test: fn(T));
    fn map<U>(self, change: fn(T) -> U) -> Option<U>;
    fn map_or<U>(self, default: U, change: fn(T) -> U) -> U;
    fn map_or_else<U>(self, default: fn() -> U, change: fn(T) -> U) -> U;
    fn and_then<U>(self, next: fn(T) -> U) -> U;
}

enum Result<T, E> { Ok(T), Err(E) }
impl<T, E> Result<T, E> {
    const __ok: T;
    fn unwrap(self) -> T;
    fn expect(self) -> T;
    fn unwrap_or(self) -> T;
    fn unwrap_or_default(self) -> T;
    fn unwrap_or_else(self, recover: fn(E)) -> T;
    fn unwrap_err(self) -> E;
    fn expect_err(self) -> E;
    fn ok(self) -> Option<T>;
    fn err(self) -> Option<E>;
    fn as_ref(self) -> Result<T, E>;
    fn as_mut(self) -> Result<T, E>;
    #[approximate] fn context(self) -> Result<T>;
    #[approximate] fn with_context(self) -> Result<T>;
    fn map<U>(self, change: fn(T) -> U) -> Result<U, E>;
    fn map_err<F>(self, change: fn(E) -> F) -> Result<T, F>;
    fn and_then<U>(self, next: fn(T) -> U) -> U;
}

trait IntoIterator<Item> { const __item: Item; fn into_iter(self) -> Iterator<Item>; }
trait Iterator<Item>: IntoIterator<Item> {
    fn next(self) -> Option<Item>;
    fn last(self) -> Option<Item>;
    fn nth(self) -> Option<Item>;
    fn peek(self) -> Option<Item>;
    fn min(self) -> Option<Item>;
    fn max(self) -> Option<Item>;
    fn rev(self) -> Iterator<Item>;
    fn skip(self) -> Iterator<Item>;
    fn take(self) -> Iterator<Item>;
    fn chain(self) -> Iterator<Item>;
    fn cloned(self) -> Iterator<Item>;
    fn copied(self) -> Iterator<Item>;
    fn by_ref(self) -> Iterator<Item>;
    fn peekable(self) -> Iterator<Item>;
    fn enumerate(self) -> Iterator<(usize, Item)>;
    fn zip<U>(self, other: IntoIterator<U>) -> Iterator<(Item, U)>;
    fn filter(self, test: fn(Item)) -> Iterator<Item>;
    fn take_while(self, test: fn(Item)) -> Iterator<Item>;
    fn skip_while(self, test: fn(Item)) -> Iterator<Item>;
    fn find(self, test: fn(Item)) -> Option<Item>;
    fn min_by_key(self, key: fn(Item)) -> Option<Item>;
    fn max_by_key(self, key: fn(Item)) -> Option<Item>;
    fn any(self, test: fn(Item));
    fn all(self, test: fn(Item));
    fn position(self, test: fn(Item));
    fn for_each(self, visit: fn(Item));
    fn map<U>(self, change: fn(Item) -> U) -> Iterator<U>;
    fn filter_map<U>(self, change: fn(Item) -> Option<U>) -> Iterator<U>;
    fn find_map<U>(self, change: fn(Item) -> Option<U>) -> Option<U>;
    #[approximate] fn flat_map<U>(self, change: fn(Item) -> IntoIterator<U>) -> Iterator<U>;
    fn fold<U>(self, first: U, fold: fn(U, Item)) -> U;
    fn collect<C>(self) -> C;
}

struct Vec<T>;
type VecDeque<T> = Vec<T>;
type HashSet<T> = Vec<T>;
type BTreeSet<T> = Vec<T>;
impl<T> IntoIterator<T> for Vec<T> {
    fn new() -> Vec<T>;
    #[approximate] fn index(self) -> T;
    #[approximate] fn remove(self) -> T;
    fn swap_remove(self) -> T;
    #[approximate] fn get(self) -> Option<T>;
    #[approximate] fn get_mut(self) -> Option<T>;
    fn first(self) -> Option<T>;
    fn last(self) -> Option<T>;
    fn last_mut(self) -> Option<T>;
    fn front(self) -> Option<T>;
    fn back(self) -> Option<T>;
    fn pop(self) -> Option<T>;
    fn pop_front(self) -> Option<T>;
    fn pop_back(self) -> Option<T>;
    fn iter(self) -> Iterator<T>;
    fn iter_mut(self) -> Iterator<T>;
    fn drain(self) -> Iterator<T>;
    fn to_vec(self) -> Vec<T>;
    fn as_slice(self) -> Vec<T>;
    fn retain(self, test: fn(T));
    fn sort_by_key(self, key: fn(T));
    fn sort_by(self, order: fn(T, T));
}

struct HashMap<K, V>;
struct Entry<V>;
type BTreeMap<K, V> = HashMap<K, V>;
impl<K, V> IntoIterator<(K, V)> for HashMap<K, V> {
    fn index(self) -> V;
    fn get(self) -> Option<V>;
    fn get_mut(self) -> Option<V>;
    fn remove(self) -> Option<V>;
    fn insert(self) -> Option<V>;
    fn entry(self) -> Entry<V>;
    fn keys(self) -> Iterator<K>;
    fn values(self) -> Iterator<V>;
    fn values_mut(self) -> Iterator<V>;
    fn into_values(self) -> Iterator<V>;
    fn iter(self) -> Iterator<(K, V)>;
    fn iter_mut(self) -> Iterator<(K, V)>;
}
impl<V> Entry<V> { fn or_insert(self) -> V; fn or_insert_with(self) -> V; fn or_default(self) -> V; }

// What every type has, and what each derive gives.
trait __Derived { fn into(self); fn try_into(self); fn to_string(&self) -> String; fn to_owned(&self) -> Self; fn type_id(&self); }
trait __DerivedClone { fn clone(&self) -> Self; fn clone_from(&mut self, other: Self); }
trait __DerivedDebug { fn fmt(&self, out: Formatter); }
trait __DerivedDefault { fn default() -> Self; }
trait __DerivedHash { fn hash(&self, state: Hasher); }
trait __DerivedPartialEq { fn eq(&self, other: Self); fn ne(&self, other: Self); }
trait __DerivedPartialOrd { fn partial_cmp(&self, other: Self); fn lt(&self); fn le(&self); fn gt(&self); fn ge(&self); }
trait __DerivedOrd { fn cmp(&self, other: Self); fn max(self) -> Self; fn min(self) -> Self; fn clamp(self) -> Self; }
trait __DerivedSerialize { fn serialize(&self); }
trait __DerivedDeserialize { fn deserialize() -> Result<Self>; }
trait __DerivedParser { fn parse() -> Self; fn parse_from() -> Self; fn try_parse() -> Result<Self>; fn try_parse_from() -> Result<Self>; }
trait __DerivedEnumString { fn from_str() -> Result<Self>; }
trait __DerivedEnumIter { fn iter() -> Iterator<Self>; }
trait __DerivedPinProject { #[approximate] fn project(self) -> Self; #[approximate] fn project_ref(self) -> Self; }
trait __DerivedBitflags {
    fn empty() -> Self; fn all() -> Self; fn from_bits() -> Option<Self>; fn from_bits_truncate() -> Self;
    fn from_bits_retain() -> Self; fn union(self) -> Self; fn intersection(self) -> Self; fn difference(self) -> Self;
    fn bits(&self); fn contains(&self); fn intersects(&self); fn is_empty(&self); fn is_all(&self); fn insert(&self);
    fn remove(&self); fn toggle(&self); fn set(&self); fn iter(&self) -> Iterator<Self>;
}
