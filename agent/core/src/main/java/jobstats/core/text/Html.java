package jobstats.core.text;

/** Anyone's text in HTML or SVG. */
public final class Html {
  private Html() {}

  /** For an element's content, or an attribute in double quotes. */
  public static String escaped(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;");
  }
}
