#set document(title: "The Ferry Ledger", author: "Kenkui Pipeline", date: none)
#set page(width: 108mm, height: 150mm, margin: (inside: 18mm, outside: 14mm, y: 20mm))
#set text(size: 10.5pt, lang: "en", hyphenate: true)
#set par(justify: true, first-line-indent: 1.2em, spacing: 0.65em, leading: 0.65em)
#set heading(numbering: "1")
#show outline: set heading(numbering: none)
#show heading: it => {
  pagebreak(weak: true)
  v(12mm)
  set align(center)
  if it.numbering != none {
    block(text(9pt, weight: "regular", tracking: 0.2em)[CHAPTER #counter(heading).display()])
  }
  block(above: 1em, below: 2.4em, text(15pt, weight: "regular", it.body))
}
#let scene = block(width: 100%, above: 1.4em, below: 1.4em, align(center)[\* #h(1em) \* #h(1em) \*])

#align(center + horizon)[
  #text(22pt)[The Ferry Ledger]
  #v(1em)
  Kenkui Pipeline
]
#set page(numbering: "i")
#outline()

#set page(numbering: "1", header: context {
  let opening = query(heading).any(it => it.location().page() == here().page())
  if not opening {
    let chapter = query(selector(heading).before(here())).last().body
    align(center, text(8.5pt, emph(if calc.even(here().page()) [The Ferry Ledger] else { chapter })))
  }
})
#counter(page).update(1)

= The Count

The ferry crossed the river eleven times a day, and for thirty-one years every crossing had been
written down. The ledger lay on a shelf in the toll-house, between the lamp oil and the biscuits.
It recorded the hour, the weather and the number of passengers who stepped aboard; and in a second
column, which the company had never asked for, it recorded the number who stepped ashore.

Visitors found the second column extraordinarily funny. The river was four hundred yards wide, the
boat had a well-made rail, and nobody had ever been known to leave it in the middle.#footnote[A
goose did so in the year of the great flood, but it had not paid, and was entered in neither column.]
The keeper let them laugh. She had inherited the arrangement from her grandfather, together with
his spectacles and his unshakeable conviction that a thing which is not counted twice has not been
counted at all.

“But they are always the same,” said the new apprentice, on his first morning.

“They have been so far.”

“Then why go on?”

“Because _so far_ is the only thing I can say about them, and I should like to be able to say it
tomorrow.”

He was fifteen, and had been sent down from the hill farms with a recommendation that praised his
handwriting and was noticeably silent on everything else. He sharpened the pencil. Through the whole
of that spring he stood at the head of the slipway in the mornings and at the foot of it in the
afternoons, counting schoolteachers, beekeepers, commercial travellers and an occasional magistrate,
and every evening he added up both columns and found, with a disappointment that he never entirely
outgrew, that they agreed.

There were rules for the difficult cases. An infant in arms was a passenger; a coffin was freight,
though the keeper took off her hat to it. A traveller who came aboard, remembered an umbrella and
went back for it was entered in both columns, with the reason beside him in the margin. Nothing was
ever rubbed out. If a figure was wrong it was struck through with a single line, so that anyone who
came afterwards could see what had been believed, and how long the belief had lasted.

= One Short

On the ninth of November the fog came up the estuary before noon and stayed. The last boat left the
northern bank with twenty-three passengers, moving cautiously from one bell to the other, and when
it touched the southern slipway the apprentice counted twenty-two.

He counted them again by their lanterns as they climbed the lane. Then he walked the length of the
deck, looked under the benches, and went up to the toll-house with the uncomfortable sensation of
a person whose dearest wish has been granted.

“I expect I miscounted,” he said.

“I expect you did,” said the keeper, reaching for her coat. “Which one?”

It had not occurred to him that a number could be asked such a question. But he shut his eyes and
went along the rail in his memory, past the two sisters with the basket, past the veterinary surgeon
and the man who always paid in halfpence,#footnote[The fare was then threepence, or twopence for
those who would help with the rope.] until he came to a small grey shape that had been sitting by
itself on the coil of rope in the stern.

#scene

They found her behind the paraffin drums, in the locker where the life-belts were kept. She was the
oldest inhabitant of either bank, and considerably deafer than she admitted. She had gone in to be
out of the damp, the door had swung to, and she had composed herself to wait for the morning. The
thermometer on the toll-house wall stood that night at nine degrees of frost.

“How did you know I was there?” she asked, when they had put her by the stove.

“We didn’t,” said the keeper. “We only knew that you weren’t anywhere else.”

= The Second Column

The company heard of it, as companies eventually do, and sent an inspector to discover why its
stationery was being used at twice the authorised rate. He was a conscientious man. He read all
thirty-one years in four days, sitting at the window with his boots on the fender, and he made only
one observation, which was that the handwriting had lately improved.

His report recommended that the practice be discontinued, since it had been of use on one crossing
out of a hundred and twenty thousand. A postscript, in different ink, recommended that nobody be
sent to see whether it had been. He had a mother himself, it appeared, who was fond of travelling.

The apprentice keeps the ferry now. There is an engine where the rope used to be, and the passengers
carry tickets which are counted by a machine; but he still stands at the foot of the slipway with a
pencil, and the children who wait there for the school boat have a rhyme about him:

#pad(left: 2em, y: 0.6em)[
  #set par(first-line-indent: 0pt)
  Count them on and count them off, \
  Count the sneeze and count the cough; \
  If the river keeps but one, \
  Light the lamp, you are not done.
]

He pretends not to hear it. In the evening he adds up both columns, and they agree, and he is not
disappointed in the least.
