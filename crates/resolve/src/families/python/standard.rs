//! Names that the language and its library give, as of 3.11 with what later versions added.

/// `dir(builtins)`, and what every module and class body has.
pub const BUILTINS: &str = "\
    ArithmeticError AssertionError AttributeError BaseException BaseExceptionGroup BlockingIOError BrokenPipeError \
    BufferError BytesWarning ChildProcessError ConnectionAbortedError ConnectionError ConnectionRefusedError \
    ConnectionResetError DeprecationWarning EOFError Ellipsis EncodingWarning EnvironmentError Exception \
    ExceptionGroup False FileExistsError FileNotFoundError FloatingPointError FutureWarning GeneratorExit IOError \
    ImportError ImportWarning IndentationError IndexError InterruptedError IsADirectoryError KeyError \
    KeyboardInterrupt LookupError MemoryError ModuleNotFoundError NameError None NotADirectoryError NotImplemented \
    NotImplementedError OSError OverflowError PendingDeprecationWarning PermissionError ProcessLookupError \
    PythonFinalizationError RecursionError ReferenceError ResourceWarning RuntimeError RuntimeWarning \
    StopAsyncIteration StopIteration SyntaxError SyntaxWarning SystemError SystemExit TabError TimeoutError True \
    TypeError UnboundLocalError UnicodeDecodeError UnicodeEncodeError UnicodeError UnicodeTranslateError \
    UnicodeWarning UserWarning ValueError Warning WindowsError ZeroDivisionError __annotate__ __annotations__ \
    __build_class__ __builtins__ __cached__ __class__ __debug__ __dict__ __doc__ __file__ __import__ __loader__ \
    __module__ __name__ __package__ __path__ __qualname__ __spec__ abs aiter all anext any ascii bin bool breakpoint \
    bytearray bytes callable chr classmethod compile complex copyright credits delattr dict dir divmod enumerate \
    eval exec exit filter float format frozendict frozenset getattr globals hasattr hash help hex id input int \
    isinstance issubclass iter len license list locals map max memoryview min next object oct open ord pow print \
    property quit range repr reveal_type reversed round set setattr slice sorted staticmethod str sum super tuple \
    type vars zip";

/// What Python 2, `gettext.install` and notebooks put among the builtins.
pub const SOMETIMES_BUILT_IN: &str = "\
    StandardError _ apply basestring buffer cmp dbutils display execfile file get_ipython intern long ngettext \
    raw_input reduce reload spark unichr unicode xrange";

/// What any object or class may have.
pub const OF_OBJECTS: &str = "\
    __abs__ __abstractmethods__ __add__ __aiter__ __and__ __anext__ __annotations__ __args__ __attrs_attrs__ \
    __attrs_init__ __await__ __base__ __bases__ __basicsize__ __bool__ __call__ __cause__ __ceil__ __class__ \
    __class_getitem__ __contains__ __context__ __copy__ __dataclass_fields__ __dataclass_params__ __deepcopy__ \
    __delattr__ __delitem__ __dict__ __dictoffset__ __dir__ __divmod__ __doc__ __eq__ __firstlineno__ __flags__ \
    __float__ __floor__ __floordiv__ __format__ __ge__ __getattr__ __getattribute__ __getformat__ __getitem__ \
    __getnewargs__ __getstate__ __gt__ __hash__ __iadd__ __iand__ __imul__ __index__ __init__ __init_subclass__ \
    __instancecheck__ __int__ __invert__ __ior__ __isub__ __itemsize__ __iter__ __ixor__ __le__ __len__ __lshift__ \
    __lt__ __match_args__ __members__ __missing__ __mod__ __module__ __mro__ __mul__ __name__ __ne__ __neg__ __new__ \
    __next__ __notes__ __optional_keys__ __or__ __orig_bases__ __orig_class__ __origin__ __parameters__ __pos__ \
    __pow__ __prepare__ __qualname__ __radd__ __rand__ __rdivmod__ __reduce__ __reduce_ex__ __replace__ __repr__ \
    __required_keys__ __reversed__ __rfloordiv__ __rlshift__ __rmod__ __rmul__ __ror__ __round__ __rpow__ \
    __rrshift__ __rshift__ __rsub__ __rtruediv__ __rxor__ __setattr__ __setitem__ __setstate__ __sizeof__ __slots__ \
    __static_attributes__ __str__ __sub__ __subclasscheck__ __subclasses__ __subclasshook__ __suppress_context__ \
    __text_signature__ __total__ __traceback__ __truediv__ __trunc__ __type_params__ __weakref__ __weakrefoffset__ \
    __wrapped__ __xor__ _abc_impl _is_protocol mro register";

/// The members of strings, numbers and collections.
pub const OF_VALUES: &str = "\
    _abc_impl _asdict _field_defaults _fields _from_iterable _hash _make _replace aclose add append appendleft \
    as_integer_ratio asend athrow bit_count bit_length capitalize casefold center clear close conjugate copy count \
    data decode default_factory denominator difference difference_update discard elements encode endswith expandtabs \
    extend extendleft find format format_map from_bytes fromhex fromkeys get hex imag index insert intersection \
    intersection_update is_integer isalnum isalpha isascii isdecimal isdigit isdisjoint isidentifier islower \
    isnumeric isprintable isspace issubset issuperset istitle isupper items join keys ljust lower lstrip maketrans \
    maps maxlen most_common move_to_end new_child numerator parents partition pop popitem popleft real remove \
    removeprefix removesuffix replace reverse rfind rindex rjust rotate rpartition rsplit rstrip send setdefault \
    sort split splitlines startswith strip subtract swapcase symmetric_difference symmetric_difference_update throw \
    title to_bytes total translate union update upper values zfill";

pub const OF_EXCEPTIONS: &str = "\
    add_note args characters_written code derive encoding end end_lineno end_offset errno exceptions filename \
    filename2 lineno message msg name name_from obj object offset path print_file_and_line reason split start \
    strerror subgroup text value winerror with_traceback";

/// Besides those that start with an underscore.
pub const OF_ENUMS: &str = "\
    name value";

/// Of a pydantic model, besides those that start with `model_`.
pub const OF_MODELS: &str = "\
    Config construct copy dict from_orm json parse_file parse_obj parse_raw schema schema_json update_forward_refs \
    validate";

/// Decorators of the library that leave the parameters of a function, or the members of a class, as they are.
pub const PLAIN_DECORATORS: &str = "\
    abstractclassmethod abstractmethod abstractproperty abstractstaticmethod cache cached_property classmethod \
    computed_field dataclass dataclass_transform define deprecated final frozen lru_cache mutable no_type_check \
    overload override property runtime_checkable staticmethod total_ordering type_check_only unique";
