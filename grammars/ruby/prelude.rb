# Literals, whose methods are those of the workspace only where it opens their class.
class String
  def b(*) = ""
  def capitalize(*) = ""
  def chomp(*) = ""
  def chop(*) = ""
  def delete(*) = ""
  def delete_prefix(*) = ""
  def delete_suffix(*) = ""
  def downcase(*) = ""
  def encode(*) = ""
  def force_encoding(*) = ""
  def gsub(*) = ""
  def ljust(*) = ""
  def lstrip(*) = ""
  def rjust(*) = ""
  def rstrip(*) = ""
  def squeeze(*) = ""
  def strip(*) = ""
  def sub(*) = ""
  def tr(*) = ""
  def upcase(*) = ""
end
class Hash; end
class Array; end
