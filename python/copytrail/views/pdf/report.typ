#let report = json(bytes(sys.inputs.report))
#let grey = rgb("565f6a")
#let ink(source) = rgb(..report.inks.at(calc.rem(source, report.inks.len())))
#let wash(source) = rgb(..report.washes.at(calc.rem(source, report.washes.len())))
#let badge(label, source) = box(
  fill: ink(source), radius: 2pt, inset: (x: 2.5pt), outset: (y: 2pt),
  text(white, 8pt, weight: "bold", dir: ltr, str(label)),
)
#let directed(leftward, body) = block(width: 100%, {
  set text(dir: if leftward { rtl } else { ltr })
  body
})

#set document(title: "Similarity report: " + report.name)
#set page(paper: "a4", margin: 20mm, footer: text(grey, 8pt)[Similarity report])
#set text(font: ("Libertinus Serif", "Noto Serif", "Noto Naskh Arabic", "Noto Sans"), size: 10.5pt)
#set par(leading: 0.55em)
#show heading: set block(below: 0.8em)

#if report.part != "findings" {
  heading(text(17pt, report.name))
  grid(
    columns: 2, column-gutter: 1em, row-gutter: 0.55em,
    ..report.particulars.map(((name, value)) => (text(grey, name), [#value])).flatten(),
  )
  block(fill: luma(244), radius: 5pt, inset: 11pt, width: 100%, above: 1.3em)[
    #text(28pt, weight: "bold", report.similarity) similar#report.when, of #report.words \
    #if report.strip == () [No reused passage was found.] else { report.shares }
  ]
  if report.strip != () {
    block(fill: luma(230), width: 100%, height: 10pt, below: 0.5em, {
      for (source, start, length) in report.strip {
        place(dx: start * 100%, rect(fill: ink(source), width: calc.max(length, 0.003) * 100%, height: 100%))
      }
    })
    text(grey, 8.5pt)[Where the findings lie, from the start of the document to its end.]
  }
  for (name, line) in report.cautions {
    block(fill: rgb("fff8e5"), stroke: (left: 3pt + rgb("b87a00")), inset: 6pt, width: 100%, spacing: 0.6em)[*#name:* #line]
  }
  if report.sources != () {
    table(
      columns: (auto, 1fr, auto, auto, auto), align: (left, left, right, right, right),
      stroke: (bottom: 0.4pt + luma(200), rest: none), inset: 4.5pt,
      table.header([], [*Source*], [*Covers*], [*Adds*], [*Findings*]),
      ..report.sources.map(source => (
        badge(source.number, source.number),
        {
          source.name
          if source.details != "" { linebreak() + text(grey, 9pt, source.details) }
          if source.link != "" { linebreak() + link(source.link, text(rgb("0b57a4"), 9pt, source.link)) }
        },
        ..source.figures,
      )).flatten(),
    )
    report.more
  }
  set text(grey, 9pt)
  for (name, line) in report.omissions { block(spacing: 0.7em)[#name: #line.] }
  block(above: 1.5em)[
    A highlight such as 2.1 is the first finding of source 2. This report shows similar text in the
    documents that were searched. Whether that is plagiarism is a person's decision. #report.settings
  ]
}

#if report.paragraphs != () {
  pagebreak(weak: true)
  for paragraph in report.paragraphs {
    directed(paragraph.leftward, for run in paragraph.runs {
      if run.label != "" { badge(run.label, run.source) + h(2pt) }
      let body = if run.is_heading { strong(run.text) } else { run.text }
      if run.flags != () { body = underline(stroke: (paint: red, dash: "dashed"), body) }
      if run.source > 0 {
        highlight(fill: wash(run.source), underline(stroke: 0.3pt + ink(run.source), offset: 2.5pt, evade: false, body))
      } else if run.set_aside != "" { text(grey, style: "italic", body) } else { body }
    })
  }
}

#if report.findings != () {
  pagebreak(weak: true)
  heading(level: 2)[The findings, as their sources have them]
  set text(9pt)
  columns(2, for finding in report.findings {
    block(sticky: true, below: 0.5em)[
      #badge(finding.label, finding.source) *#finding.name* \ #text(grey, finding.facts)
    ]
    directed(finding.leftward, for (words, is_same) in finding.text {
      if is_same { underline(stroke: 0.3pt + ink(finding.source), offset: 2pt, evade: false, words) } else { words }
    })
  })
}
