@import jobstats.insight.section.Section
@import jobstats.web.page.PageTable
@param Section section
@if(!section.rows().isEmpty())
  @template.table(table = PageTable.of(section))
@endif
@for(String remark : section.remarks())<p class="none remark">@template.sentence(text = remark)</p>@endfor
