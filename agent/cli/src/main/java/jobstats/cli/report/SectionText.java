package jobstats.cli.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jobstats.core.fault.Printable;
import jobstats.core.text.FigureUnit;
import jobstats.core.text.TextTable;
import jobstats.insight.diagnosis.Diagnosis;
import jobstats.insight.section.Section;
import jobstats.insight.section.Sections;
import jobstats.insight.table.Cell;

/**
 * Fits a {@link Section} into the page: it shortens names, and puts columns that are left over into
 * a further table.
 */
final class SectionText {
  private static final int ROOM = Page.WIDTH - 2;
  private static final int GAP = 2;
  private static final int SHORTEST_NAME = 10;

  /** A column's texts, with its heading first. */
  private record Texts(List<String> safe, boolean flushLeft) {
    int width() {
      return safe.stream().mapToInt(String::length).max().orElseThrow();
    }

    Texts cutTo(int width) {
      return new Texts(
          safe.stream()
              .map(text -> text.length() > width ? text.substring(0, width - 3) + "..." : text)
              .toList(),
          flushLeft);
    }
  }

  private SectionText() {}

  /** Those that have something to say, or all if the style asks for that. */
  static void write(Page page, Diagnosis job) {
    List<Section> sections = Sections.of(job, page.style().allNodes());
    for (Section section : sections) {
      if (section.notable() || page.style().details()) {
        write(page, section);
      }
    }
    if (page.style().details() && job.job().attempt().counts().steps().isEmpty()) {
      page.heading("Steps");
      page.line("  Slurm shows no steps of this job.");
    }
  }

  private static void write(Page page, Section section) {
    page.heading(section.title());
    if (!section.rows().isEmpty()) {
      tables(page, shortened(texts(section)));
      if (!section.remarks().isEmpty()) {
        page.line("");
      }
    }
    if (!section.remarks().isEmpty()) {
      page.paragraph("  ", String.join(" ", section.remarks()), Colour.PLAIN);
    }
  }

  /** Without the columns of which nothing is known. */
  private static List<Texts> texts(Section section) {
    return IntStream.range(0, section.headings().size())
        .filter(i -> section.rows().stream().anyMatch(row -> !row.get(i).equals(Cell.UNKNOWN)))
        .mapToObj(
            i ->
                new Texts(
                    Stream.concat(
                            Stream.of(Printable.excerpt(section.headings().get(i).text(), 30)),
                            section.rows().stream().map(row -> text(row.get(i))))
                        .toList(),
                    section.headings().get(i).flushLeft()))
        .toList();
  }

  /** Counts here run into millions, so they get their thousands set apart. */
  private static String text(Cell cell) {
    return cell instanceof Cell.Amount amount && amount.unit() == FigureUnit.COUNT
        ? cell.forPage()
        : cell.forTable();
  }

  /** With the widest names cut, if that makes one table of it. */
  private static List<Texts> shortened(List<Texts> columns) {
    Texts widest =
        columns.stream()
            .skip(1)
            .filter(Texts::flushLeft)
            .max(Comparator.comparingInt(Texts::width))
            .orElse(columns.getFirst());
    int room = widest.width() - (width(columns) - ROOM);
    return room >= widest.width() || room < SHORTEST_NAME || widest.equals(columns.getFirst())
        ? columns
        : columns.stream()
            .map(column -> column.equals(widest) ? column.cutTo(room) : column)
            .toList();
  }

  /** Each begins with the first column. */
  private static void tables(Page page, List<Texts> columns) {
    List<Texts> some = new ArrayList<>(columns.subList(0, 1));
    for (Texts next : columns.subList(1, columns.size())) {
      if (some.size() > 1 && width(some) + GAP + next.width() > ROOM) {
        table(page, some);
        page.line("");
        some.subList(1, some.size()).clear();
      }
      some.add(next);
    }
    table(page, some);
  }

  private static void table(Page page, List<Texts> columns) {
    TextTable table =
        new TextTable(
            columns.stream()
                .map(column -> column.flushLeft() ? "l" : "r")
                .collect(Collectors.joining()));
    IntStream.range(0, columns.getFirst().safe().size())
        .forEach(
            row ->
                table.addSafe(
                    columns.stream()
                        .map(column -> column.safe().get(row))
                        .collect(Collectors.joining("\t"))));
    page.table(table);
  }

  private static int width(List<Texts> columns) {
    return columns.stream().mapToInt(column -> column.width() + GAP).sum() - GAP;
  }
}
