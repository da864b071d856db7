@import java.util.List
@import jobstats.core.text.Figures
@import jobstats.insight.usage.PoolChart
@param List<PoolChart> charts
@if(!charts.isEmpty())
  <h2>Capacity and queue, by month</h2>
  <p class="key">Mean GPUs or cores, with a MIG slice as its fraction of a GPU:<span><b class="limit">━</b> capacity</span>@for(var part : PoolChart.PARTS) <span><b class="${part.getKey()}">■</b> ${part.getValue()}</span>@endfor <span><b class="queued">▲</b> more than fits</span></p>
  <div class="plots">
    @for(var chart : charts.subList(0, Math.min(charts.size(), PoolChart.MOST_CHARTS)))
      <figure class="card pool">
        <figcaption><b>${chart.title()}</b></figcaption>
        @template.trend(title = chart.title(), layout = chart.layout())
        <p>${chart.summary()}</p>
        <details>
          <summary>In ${chart.unit()}-hours</summary>
          <table class="tight">
            <thead><tr><th>Month</th><th class="n">Capacity</th><th class="n">Allocated</th><th class="n">Really used</th><th class="n">Wasted</th><th class="n">In the queue</th></tr></thead>
            @for(var row : chart.rows())
              <tr><td>${row.month()}</td><td class="n">${PoolChart.text(row.capacity())}</td><td class="n">${Figures.amount(row.load().held())}</td><td class="n">${PoolChart.text(row.load().knownUsed())}</td><td class="n">${PoolChart.text(row.load().knownWasted())}</td><td class="n">${Figures.amount(row.load().queued())}</td></tr>
            @endfor
          </table>
        </details>
      </figure>
    @endfor
  </div>
  <p class="none">@if(charts.size() > PoolChart.MOST_CHARTS)These are ${PoolChart.MOST_CHARTS} of ${charts.size()} charts. Choose a partition to see its own. @endif${PoolChart.RULE}</p>
@endif
