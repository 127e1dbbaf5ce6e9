lks_library(lks_report
  SOURCES canvas.c charts.c criteria.c document.c document_criteria.c document_provenance.c escape.c
          evidence.c html.c html_checks.c html_criteria.c html_plots.c html_writer.c junit.c map.c
          markdown_writer.c merge.c mismatches.c revalidation.c scale.c terminal.c view.c walks.c
          words.c
  USES lks_core PkgConfig::PNG)
lks_embed(lks_report lks_report_style report.css)
