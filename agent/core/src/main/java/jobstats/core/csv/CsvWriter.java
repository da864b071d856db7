package jobstats.core.csv;

import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvGenerator;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import jobstats.core.fault.Printable;

/** Writes CSV in which anyone's text is safe in a terminal and in a spreadsheet. */
public final class CsvWriter {
  private static final CsvFactory FACTORY =
      CsvFactory.builder()
          .enable(CsvGenerator.Feature.STRICT_CHECK_FOR_QUOTING)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .build();

  private final CsvGenerator out;

  /** Writes some rows. */
  public interface Rows {
    void writeTo(CsvWriter csv) throws IOException;
  }

  private CsvWriter(CsvGenerator out) {
    this.out = out;
  }

  public static String text(Rows rows) {
    StringWriter text = new StringWriter(256);
    write(text, rows);
    return text.toString();
  }

  public static void write(Writer target, Rows rows) {
    try (CsvGenerator out = FACTORY.createGenerator(target)) {
      rows.writeTo(new CsvWriter(out));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void text(String text) throws IOException {
    String printable = Printable.of(text);
    String start = printable.stripLeading();
    // A spreadsheet runs what starts with one of these, even in quotes.
    boolean formula = !start.isEmpty() && "=+-@".indexOf(start.charAt(0)) >= 0;
    // In some locales, a spreadsheet starts a new cell at a semicolon.
    cell().configure(CsvGenerator.Feature.ALWAYS_QUOTE_STRINGS, printable.indexOf(';') >= 0);
    out.writeString(formula ? "'" + printable : printable);
  }

  public void number(String spelling) throws IOException {
    cell().writeRawValue(spelling);
  }

  public void endRow() throws IOException {
    out.writeEndArray();
  }

  private CsvGenerator cell() throws IOException {
    if (!out.getOutputContext().inArray()) {
      out.writeStartArray();
    }
    return out;
  }
}
