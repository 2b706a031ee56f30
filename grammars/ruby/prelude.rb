# Literals, whose methods are never those of the workspace.
class String; end
class Hash; end
class Array; end
