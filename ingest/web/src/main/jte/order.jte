@import java.util.List
@import java.util.function.*
@import jobstats.insight.table.Column
@import jobstats.insight.totals.Totals
@import jobstats.web.http.Frame
@param Frame frame
@param List<Column<Totals>> columns
@param Predicate<Column<Totals>> chosen
@param UnaryOperator<String> link
@param String usual = "Waste"
!{var current = columns.stream().filter(chosen).findFirst();}
<details class="order">
  <summary>Sorted by: ${current.map(column -> column.pageHeading()).orElse(usual)}</summary>
  <nav class="tabs" aria-label="Sort by">
    <a href="${frame.base()}${link.apply("")}" aria-current="${current.isEmpty() ? "true" : "false"}">${usual}</a>
    @for(var column : columns)
      <a href="${frame.base()}${link.apply(column.name())}" aria-current="${chosen.test(column) ? "true" : "false"}">${column.pageHeading()}</a>
    @endfor
  </nav>
</details>
