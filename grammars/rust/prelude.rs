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
struct LocalKey<T>;
struct UnsafeCell<T>;
struct ManuallyDrop<T>;
struct MaybeUninit<T>;
struct NonNull<T>;
struct RawPointer<T>;
struct JoinHandle<T>;
struct Receiver<T>;
type Lazy<T> = LazyLock<T>;
type LazyCell<T> = LazyLock<T>;
type RwLockReadGuard<T> = MutexGuard<T>;
type RwLockWriteGuard<T> = MutexGuard<T>;
type OnceCell<T> = OnceLock<T>;
type Ref<T> = MutexGuard<T>;
type RefMut<T> = MutexGuard<T>;

trait Deref {}
trait Future<Output> { const __awaited: Output; }
trait AsRef<T> { #[approximate] fn as_ref(&self) -> T; }
trait AsMut<T> { #[approximate] fn as_mut(&mut self) -> T; }
trait Borrow<T> { #[approximate] fn borrow(&self) -> T; }
trait TryInto<T> { #[approximate] fn try_into(self) -> Result<T>; }
trait Into<T> { #[approximate] fn into(self) -> T; }
impl<T> Box<T> { type Target = T; fn new(value: T) -> Box<T>; fn pin(value: T) -> Pin<T>; fn as_ref(&self) -> T; fn as_mut(&self) -> T; }
impl<T> Box<T> { fn into_raw(boxed: Box<T>) -> RawPointer<T>; fn from_raw(raw: RawPointer<T>) -> Box<T>; fn leak(boxed: Box<T>) -> T; }
impl<T> Rc<T> { fn downgrade(shared: Rc<T>) -> Weak<T>; fn make_mut(shared: Rc<T>) -> T; fn try_unwrap(shared: Rc<T>) -> Result<T>; }
impl<T> Arc<T> { fn downgrade(shared: Arc<T>) -> Weak<T>; fn make_mut(shared: Arc<T>) -> T; fn try_unwrap(shared: Arc<T>) -> Result<T>; fn from_raw(raw: RawPointer<T>) -> Arc<T>; }
impl<T> Pin<T> { fn new_unchecked(value: T) -> Pin<T>; fn as_ref(&self) -> Pin<T>; fn get_ref(self) -> T; fn get_unchecked_mut(self) -> T; fn set(&self); }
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
impl<T> Mutex<T> { fn get_mut(&self) -> Result<T>; fn into_inner(self) -> Result<T>; }
impl<T> RwLock<T> { fn get_mut(&self) -> Result<T>; fn into_inner(self) -> Result<T>; fn try_read(&self) -> Result<MutexGuard<T>>; fn try_write(&self) -> Result<MutexGuard<T>>; }
impl<T> RefCell<T> { fn get_mut(&self) -> T; fn take(&self) -> T; fn replace(&self) -> T; fn try_borrow(&self) -> Result<Ref<T>>; fn try_borrow_mut(&self) -> Result<Ref<T>>; }
impl<T> Cell<T> { fn new(value: T) -> Cell<T>; fn get(&self) -> T; fn take(&self) -> T; fn replace(&self) -> T; fn into_inner(self) -> T; }
impl<T> UnsafeCell<T> { fn new(value: T) -> UnsafeCell<T>; fn get(&self) -> RawPointer<T>; fn get_mut(&self) -> T; fn into_inner(self) -> T; }
impl<T> Box<T> { fn deref(&self) -> T; fn deref_mut(&self) -> T; }
impl<T> Rc<T> { fn deref(&self) -> T; fn deref_mut(&self) -> T; }
impl<T> Arc<T> { fn deref(&self) -> T; fn deref_mut(&self) -> T; }
impl<T> MutexGuard<T> { fn deref(&self) -> T; fn deref_mut(&self) -> T; }
impl<T> ManuallyDrop<T> { type Target = T; fn new(value: T) -> ManuallyDrop<T>; }
impl<T> MaybeUninit<T> { fn assume_init(self) -> T; fn assume_init_ref(&self) -> T; fn assume_init_mut(&self) -> T; fn as_ptr(&self) -> RawPointer<T>; fn as_mut_ptr(&self) -> RawPointer<T>; }
impl<T> NonNull<T> {
    fn new(raw: RawPointer<T>) -> Option<NonNull<T>>; fn new_unchecked(raw: RawPointer<T>) -> NonNull<T>;
    fn as_ref(&self) -> T; fn as_mut(&self) -> T; fn as_ptr(self) -> RawPointer<T>; fn cast<U>(self) -> NonNull<U>;
}
impl<T> RawPointer<T> {
    const __pointee: T;
    fn as_ref(self) -> Option<T>; fn as_mut(self) -> Option<T>; fn read(self) -> T; fn cast<U>(self) -> RawPointer<U>;
    fn add(self) -> RawPointer<T>; fn sub(self) -> RawPointer<T>; fn offset(self) -> RawPointer<T>;
    fn cast_mut(self) -> RawPointer<T>; fn cast_const(self) -> RawPointer<T>;
}
impl<T> LocalKey<T> {
    fn with<R>(&self, visit: fn(T) -> R) -> R;
    fn try_with<R>(&self, visit: fn(T) -> R) -> Result<R>;
}
impl<T> JoinHandle<T> { fn join(self) -> Result<T>; }
impl<T> IntoIterator<T> for Receiver<T> { fn recv(&self) -> Result<T>; fn try_recv(&self) -> Result<T>; fn recv_timeout(&self) -> Result<T>; fn iter(&self) -> Iterator<T>; }
impl String { fn parse<F>(&self) -> Result<F>; }
impl<T> OnceLock<T> { fn get(&self) -> Option<T>; fn get_or_init(&self) -> T; }

fn take<T>(place: T) -> T;
fn replace<T>(place: T, value: T) -> T;
fn once<T>(value: T) -> Iterator<T>;

fn from_fn<T>(next: fn() -> Option<T>) -> Iterator<T>;
fn successors<T>(first: Option<T>, next: fn(T)) -> Iterator<T>;
fn from_raw_parts<T>(first: RawPointer<T>, length: usize) -> Vec<T>;

enum Poll<T> { Ready(T), Pending }
impl<T> Poll<T> { const __ready: T; fn map<U>(self, change: fn(T) -> U) -> Poll<U>; }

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
    fn unwrap_unchecked(self) -> T;
    fn get_or_insert(self) -> T;
    fn get_or_insert_with(self) -> T;
    fn iter_mut(self) -> Iterator<T>;
    fn inspect(self, visit: fn(T)) -> Option<T>;
    fn take_if(self, test: fn(T)) -> Option<T>;
    fn zip<U>(self, other: Option<U>) -> Option<(T, U)>;
    #[approximate] fn context(self) -> Result<T>;
    #[approximate] fn with_context(self) -> Result<T>;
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
    fn or_else(self, recover: fn(E)) -> Result<T>;
    fn inspect(self, visit: fn(T)) -> Result<T, E>;
    fn inspect_err(self, visit: fn(E)) -> Result<T, E>;
    fn is_ok_and(self, test: fn(T));
    fn is_err_and(self, test: fn(E));
    fn map_or<U>(self, default: U, change: fn(T) -> U) -> U;
    fn map_or_else<U>(self, recover: fn(E) -> U, change: fn(T) -> U) -> U;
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
    fn next_back(self) -> Option<Item>;
    fn peek_mut(self) -> Option<Item>;
    fn fuse(self) -> Iterator<Item>;
    fn cycle(self) -> Iterator<Item>;
    fn step_by(self) -> Iterator<Item>;
    fn inspect(self, visit: fn(Item)) -> Iterator<Item>;
    fn next_if(self, test: fn(Item)) -> Option<Item>;
    fn rfind(self, test: fn(Item)) -> Option<Item>;
    fn min_by(self, order: fn(Item, Item)) -> Option<Item>;
    fn max_by(self, order: fn(Item, Item)) -> Option<Item>;
    fn reduce(self, fold: fn(Item, Item)) -> Option<Item>;
    fn rposition(self, test: fn(Item));
    fn partition(self, test: fn(Item));
    fn try_for_each<R>(self, visit: fn(Item) -> R) -> R;
    fn try_fold<U>(self, first: U, fold: fn(U, Item));
    fn map_while<U>(self, change: fn(Item) -> Option<U>) -> Iterator<U>;
}
struct Iter<T>;
type IterMut<T> = Iter<T>;
type IntoIter<T> = Iter<T>;
type Drain<T> = Iter<T>;
type Iter<K, V> = Pairs<K, V>;
type IterMut<K, V> = Pairs<K, V>;
type IntoIter<K, V> = Pairs<K, V>;
struct Pairs<K, V>;
struct Keys<K, V>;
struct Values<K, V>;
type ValuesMut<K, V> = Values<K, V>;
impl<T> Iterator<T> for Iter<T> {}
impl<K, V> Iterator<(K, V)> for Pairs<K, V> {}
impl<K, V> Iterator<K> for Keys<K, V> {}
impl<K, V> Iterator<V> for Values<K, V> {}

struct Vec<T>;
struct VecDeque<T>;
impl<T> IntoIterator<T> for VecDeque<T> { type Target = Vec<T>; fn new() -> VecDeque<T>; }
struct BinaryHeap<T>;
impl<T> IntoIterator<T> for BinaryHeap<T> { type Target = Vec<T>; fn new() -> BinaryHeap<T>; }
struct HashSet<T>;
impl<T> IntoIterator<T> for HashSet<T> { type Target = Vec<T>; fn new() -> HashSet<T>; }
struct BTreeSet<T>;
impl<T> IntoIterator<T> for BTreeSet<T> { type Target = Vec<T>; fn new() -> BTreeSet<T>; }
struct IndexSet<T>;
impl<T> IntoIterator<T> for IndexSet<T> { type Target = Vec<T>; fn new() -> IndexSet<T>; }
type FxHashSet<T> = HashSet<T>;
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
    fn sort_unstable_by(self, order: fn(T, T));
    fn sort_unstable_by_key(self, key: fn(T));
    fn sort_by_cached_key(self, key: fn(T));
    fn retain_mut(self, test: fn(T));
    fn dedup_by(self, test: fn(T, T));
    fn dedup_by_key(self, key: fn(T));
    fn binary_search_by(self, order: fn(T));
    fn binary_search_by_key<K>(self, wanted: K, key: fn(T));
    fn partition_point(self, test: fn(T));
    fn first_mut(self) -> Option<T>;
    fn front_mut(self) -> Option<T>;
    fn back_mut(self) -> Option<T>;
    fn peek(self) -> Option<T>;
    #[approximate] fn get_unchecked(self) -> T;
    #[approximate] fn get_unchecked_mut(self) -> T;
    fn as_mut_slice(self) -> Vec<T>;
    fn into_boxed_slice(self) -> Vec<T>;
    fn split_off(self) -> Vec<T>;
    fn split_at(self) -> (Vec<T>, Vec<T>);
    fn split_at_mut(self) -> (Vec<T>, Vec<T>);
    fn split_first(self) -> Option<(T, Vec<T>)>;
    fn split_last(self) -> Option<(T, Vec<T>)>;
    fn windows(self) -> Iterator<Vec<T>>;
    fn chunks(self) -> Iterator<Vec<T>>;
    fn as_ptr(self) -> RawPointer<T>;
    fn as_mut_ptr(self) -> RawPointer<T>;
}

struct HashMap<K, V>;
enum Entry<K, V> { Occupied(OccupiedEntry<K, V>), Vacant(VacantEntry<K, V>) }
struct OccupiedEntry<K, V>;
struct VacantEntry<K, V>;
type FxHashMap<K, V> = HashMap<K, V>;
struct BTreeMap<K, V>;
struct IndexMap<K, V>;
impl<K, V> IntoIterator<(K, V)> for BTreeMap<K, V> {
    type Target = HashMap<K, V>;
    fn range(self) -> Iterator<(K, V)>;
    fn first_key_value(self) -> Option<(K, V)>;
    fn last_key_value(self) -> Option<(K, V)>;
    fn pop_first(self) -> Option<(K, V)>;
    fn pop_last(self) -> Option<(K, V)>;
}
impl<K, V> IntoIterator<(K, V)> for IndexMap<K, V> {
    type Target = HashMap<K, V>;
    fn shift_remove(self) -> Option<V>;
    fn swap_remove(self) -> Option<V>;
    fn get_index(self) -> Option<(K, V)>;
    fn get_full(self) -> Option<(usize, K, V)>;
}
impl<K, V> IntoIterator<(K, V)> for HashMap<K, V> {
    fn index(self) -> V;
    fn get(self) -> Option<V>;
    fn get_mut(self) -> Option<V>;
    fn remove(self) -> Option<V>;
    fn insert(self) -> Option<V>;
    fn entry(self) -> Entry<K, V>;
    fn get_key_value(self) -> Option<(K, V)>;
    fn remove_entry(self) -> Option<(K, V)>;
    fn into_keys(self) -> Iterator<K>;
    fn drain(self) -> Iterator<(K, V)>;
    fn retain(self, test: fn(K, V));
    fn keys(self) -> Iterator<K>;
    fn values(self) -> Iterator<V>;
    fn values_mut(self) -> Iterator<V>;
    fn into_values(self) -> Iterator<V>;
    fn iter(self) -> Iterator<(K, V)>;
    fn iter_mut(self) -> Iterator<(K, V)>;
}
impl<K, V> Entry<K, V> { fn or_insert(self) -> V; fn or_insert_with(self) -> V; fn or_default(self) -> V; fn and_modify(self, change: fn(V)) -> Entry<K, V>; }
impl<K, V> OccupiedEntry<K, V> { fn key(self) -> K; fn get(self) -> V; fn get_mut(self) -> V; fn into_mut(self) -> V; fn insert(self) -> V; fn remove(self) -> V; }
impl<K, V> VacantEntry<K, V> { fn key(self) -> K; fn insert(self) -> V; }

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
