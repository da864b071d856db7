package jobstats.cli.report;

import java.util.List;
import java.util.stream.IntStream;
import jobstats.core.fault.Printable;
import jobstats.insight.notes.Note;

/** The advice. Lines to paste and links are never wrapped. */
final class NotesSection {
  private static final int GRAVEST = 5;

  private NotesSection() {}

  /** The first few, and all that have lines to paste, as those lines fit only together. */
  static void writeGravest(Page page, List<Note> notes) {
    List<Note> shown =
        IntStream.range(0, notes.size())
            .filter(i -> i < GRAVEST || !notes.get(i).paste().isEmpty())
            .mapToObj(notes::get)
            .toList();
    write(page, shown);
    if (shown.size() < notes.size()) {
      page.line("");
      page.line("  These notes matter most; --all-tasks shows all " + notes.size() + ".");
    }
  }

  static void write(Page page, List<Note> notes) {
    page.heading("Notes");
    if (notes.isEmpty()) {
      page.line("  None.");
    }
    for (int i = 0; i < notes.size(); i++) {
      Note note = notes.get(i);
      if (i > 0) {
        page.line("");
      }
      page.paragraph(
          "  * ",
          note.message(),
          switch (note.severity()) {
            case CRITICAL -> Colour.BAD;
            case WARNING -> Colour.FAIR;
            case INFO -> Colour.PLAIN;
          });
      note.paste()
          .forEach(line -> page.line("      " + page.paint(Colour.BOLD, Printable.of(line))));
      note.link().ifPresent(link -> page.line("      " + Printable.of(link)));
    }
  }
}
