<?php
// An array whose items a doc comment gives a type.
class __Array {}
