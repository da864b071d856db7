@import jobstats.web.page.PageTable
@param PageTable table
@param String base = ""
!{var headings = table.headings();}
<div class="card scroll" tabindex="0" role="region" aria-label="${table.title()}">
  <table class="cells ${headings.size() > 5 ? "stacked" : "tight"}">
    <thead><tr>@for(var heading : headings)<th class="${heading.flushLeft() ? "text" : "n"}">${heading.text()}</th>@endfor</tr></thead>
    <tbody>
    @for(var line : table.lines())
      <tr class="${line.marked() ? "marked" : null}">
        <th scope="row" class="name">@if(line.link().isPresent())<a href="${base}${line.link().get()}">${line.cells().getFirst()}</a>@else${line.cells().getFirst()}@endif</th>
        @for(int i = 1; i < headings.size(); i++)<td class="${headings.get(i).flushLeft() ? "text" : "n"}" data-label="${headings.get(i).text()}">${line.cells().get(i)}</td>@endfor
      </tr>
    @endfor
    </tbody>
  </table>
</div>
