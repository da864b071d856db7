@import java.util.OptionalDouble
@import jobstats.core.text.Figures
@import jobstats.web.bundle.EfficiencyLabel
@param OptionalDouble ratio
@if(ratio.isPresent())
<span class="badge plain">${EfficiencyLabel.of(ratio.getAsDouble()).name()}</span> ${Figures.percent(100 * ratio.getAsDouble())} of TDP
@else
<span class="none">–</span>
@endif
