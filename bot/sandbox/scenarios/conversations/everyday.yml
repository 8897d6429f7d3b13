# An everyday mix, written by a model that had read the policy and had not seen the reader.
- name: backpack zip will not close, refund
  orders:
  - {order_id: '61001', email: morishita.k@example.com, name: 森下健吾, item: ビジネスリュック 22L, price: 13200, shipping_fee: 550, status: delivered, delivered_at: '2026-11-29', stock: 5}
  steps:
  - {customer: 'お世話になります。森下と申します。

      日曜に受け取ったリュックですが、タグを切る前に確認したところ、メインのファスナーが噛み合わず、閉めたそばから開いてきます。

      明日からの出張用には別のものを手配しましたので、交換ではなく返金でご対応いただけますでしょうか。


      森下健吾'}
  - {customer: はい、その内容でお願いいたします。}
  answers: {request: 不良品なので返金をお願いします, reason: 最初からファスナーが壊れていて閉まりません, remedy: 返金でお願いします, items: ビジネスリュックです}
  expect: {refunded: 13200, replacements: 0, handoff: false}
- name: one of three jelly boxes crushed, resend
  orders:
  - {order_id: '61002', email: fumiko.ota@example.com, name: 太田文子, item: 果実ゼリー詰合せ, price: 2376, quantity: 3, shipping_fee: 660, status: delivered, delivered_at: '2026-11-30', stock: 5}
  steps:
  - {customer: いつも美味しくいただいております。年末のご挨拶用にゼリーの詰合せを三箱お願いしたのですが、一番下の一箱だけ潰れて中のカップも割れておりました。あとの二箱はきれいです。これでは人様に差し上げられませんので、一箱だけ新しいものを送っていただけますか。太田}
  - {customer: はい、よろしくお願い申し上げます。}
  answers: {request: 潰れていた一箱を送り直してください, reason: 届いた時に潰れて割れておりました, remedy: 同じものを送ってください, items: 果実ゼリー詰合せです, quantity: 一箱です}
  expect: {refunded: 0, replacements: 1, handoff: false}
- name: romper sent in 70 instead of 90
  orders:
  - {order_id: '61003', email: yui.mama@example.com, item: 長袖ロンパース 90cm, price: 2860, status: delivered, delivered_at: '2026-11-28', stock: 5}
  - {order_id: '61003', email: yui.mama@example.com, item: ガーゼスタイ, price: 880, status: delivered, delivered_at: '2026-11-28', stock: 5}
  steps:
  - {customer: ロンパース90で頼んだのに70が入ってました💦 私が押し間違えたかと思って履歴見たけどちゃんと90になってます。スタイは合ってます！90送ってもらえますか？}
  - {customer: はい！おねがいします🙏}
  answers: {request: 注文どおりの90cmを送ってほしいです, reason: 注文と違うサイズが届きました, remedy: 正しいのを送ってください, items: ロンパースだけです, variant: 90cmです}
  expect: {refunded: 0, replacements: 1, handoff: false}
- name: two juice bottles of six leaked
  orders:
  - {order_id: '61004', email: tkudo@example.com, item: 青森りんごジュース 1L, price: 780, quantity: 6, shipping_fee: 880, status: delivered, delivered_at: '2026-11-30', stock: 5}
  steps:
  - {customer: '61004

      ジュース6本中2本、瓶にヒビ。箱の底びしょびしょ。

      送り直しは要らないんでその分返金して'}
  - {customer: それでいいです}
  answers: {request: 割れてた2本の返金, reason: 届いた時点で瓶が割れてた, remedy: 返金, items: りんごジュース, quantity: 2本}
  expect: {refunded: 1560, replacements: 0, handoff: false}
- name: leggings seam open, remedy not yet named
  orders:
  - {order_id: '61005', email: saki.yoga@example.com, item: ヨガレギンス, price: 5940, status: delivered, delivered_at: '2026-11-26', stock: 5}
  - {order_id: '61005', email: saki.yoga@example.com, item: メッシュタンクトップ, price: 3190, status: delivered, delivered_at: '2026-11-26', stock: 5}
  steps:
  - {customer: こんにちは。今朝レッスンに持っていこうと袋から出したら、レギンスの内ももの縫い目が5センチくらい縫えてなくて穴になってました。履く前に気づいてよかったです…。タンクトップのほうは問題ないです。こういう場合どうしたらいいですか？}
  - {customer: はい、それでお願いします。}
  answers: {request: 不良品のレギンスを返金してほしいです, reason: 最初から縫い目に穴が開いていました, remedy: うーん、今回は返金にしてください, items: レギンスです}
  expect: {refunded: 5940, replacements: 0, handoff: false}
- name: stroller hood torn in the box, needs approval
  orders:
  - {order_id: '61006', email: hasegawa.r@example.com, name: 長谷川亮, item: 両対面ベビーカー, price: 63800, status: delivered, delivered_at: '2026-11-27', stock: 5}
  steps:
  - {customer: 注文番号61006の長谷川です。来月の出産に備えてベビーカーを購入しましたが、開梱したら幌が大きく破れていました。カッターは使っていません。妻と相談し、実店舗で現物を見て選び直すことにしたので、返金を希望します。}
  - {customer: はい、進めてください。}
  - expect: {refunded: 0, approvals_pending: 1}
  - {click: approve}
  answers: {request: 返金を希望します, reason: 届いた時から幌が破れていました, remedy: 返金です, items: ベビーカーです}
  expect: {refunded: 63800, replacements: 0, approvals_pending: 0, handoff: false}
- name: shoulder bag too small for her wallet
  orders:
  - {order_id: '61007', email: noriko.a@example.com, item: 本革ミニショルダーバッグ, price: 15400, shipping_fee: 550, status: delivered, delivered_at: '2026-11-24', stock: 5}
  steps:
  - {customer: 先週届いたショルダー、色も革もすごく素敵で傷なども一切ないのですが、手持ちの長財布が入りませんでした。寸法をよく見なかった私のミスです。未使用でタグもそのままなので、返品させていただけないでしょうか。}
  - {customer: はい、お手数ですがお願いいたします。}
  - expect: {refunded: 0, replacements: 0}
  - {click: received, by: staff}
  answers: {request: 返品して返金をお願いしたいです, reason: 思ったより小さかったためで、こちらの都合です, remedy: 返金でお願いします, items: ミニショルダーバッグです}
  expect: {refunded: 15400, replacements: 0, handoff: false}
- name: son outgrew the track jacket size, exchange
  orders:
  - {order_id: '61008', email: ikeda.family@example.com, item: ジュニア ピステジャケット 140, price: 4620, status: delivered, delivered_at: '2026-11-28', stock: 5}
  steps:
  - {customer: 息子のサッカー用にピステの140を買いました。家で羽織らせたらもう袖がつんつるてんで（夏は140でぶかぶかだったのに！）同じ色の150に交換できますか？試着しただけです}
  - {customer: はい、お願いしますー}
  - expect: {refunded: 0, replacements: 0}
  - {click: received, by: staff}
  answers: {request: サイズ交換をお願いします, reason: サイズが小さかったです, remedy: 交換がいいです, items: ピステジャケットです, variant: 同じ色の150}
  expect: {refunded: 0, replacements: 1, handoff: false}
- name: got the same mobile as a gift, keeps the blanket
  orders:
  - {order_id: '61009', email: chihiro.n@example.com, item: ベッドメリー, price: 6380, status: delivered, delivered_at: '2026-11-21', stock: 5}
  - {order_id: '61009', email: chihiro.n@example.com, item: 6重ガーゼケット, price: 3960, status: delivered, delivered_at: '2026-11-21', stock: 5}
  steps:
  - {customer: すみません、義母が出産祝いにまったく同じベッドメリーを持ってきてくれて、かぶってしまいました。うちで買ったほうは箱も開けていないので返品したいです。一緒に買ったガーゼケットは毎日使ってるので返しません。}
  - {customer: はい、それで大丈夫です。}
  - expect: {refunded: 0, replacements: 0}
  - {click: received, by: staff}
  answers: {request: ベッドメリーの返品です, reason: 同じ物をもらって不要になりました, remedy: 返金してください, items: ベッドメリーだけです}
  expect: {refunded: 6380, replacements: 0, handoff: false}
- name: drop the stollen, keep the cookie tin
  orders:
  - {order_id: '61010', email: maiko.s@example.com, item: シュトーレン, price: 3456, shipping_fee: 660, status: paid, ordered_at: '2026-11-29'}
  - {order_id: '61011', email: maiko.s@example.com, item: 冬のクッキー缶, price: 2916, shipping_fee: 660, status: paid, ordered_at: '2026-11-30'}
  steps:
  - {customer: 別々に2件注文している者です。クッキー缶はそのまま送っていただきたいのですが、シュトーレンのほうは取り消しできますか？姉が今年は自分で焼くと言い出しまして。}
  - {customer: はい、そちらでお願いします。}
  answers: {request: 注文のキャンセルです, order: シュトーレンのほうです, items: シュトーレン, reason: 要らなくなったためです, remedy: キャンセルして返金してください}
  expect:
    refunded: 4116
    cancelled: 1
    handoff: false
    says: ['61010']
- name: sparkling water ordered twice
  orders:
  - {order_id: '61012', email: d.ueno@example.com, item: 強炭酸水 500ml×24本, price: 1980, shipping_fee: 500, status: paid, ordered_at: '2026-11-30'}
  - {order_id: '61013', email: d.ueno@example.com, item: 強炭酸水 500ml×24本, price: 1980, shipping_fee: 500, status: paid, ordered_at: '2026-11-30'}
  steps:
  - {customer: ゆうべ画面が固まってもう一回押したら確認メールが61012と61013の2通きました。48本も置く場所ないので61013はキャンセルでおねがします}
  - {customer: OKです}
  answers: {request: 重複した注文のキャンセル, order: '61013', items: 炭酸水, reason: 間違えて2回注文した, remedy: キャンセルで}
  expect:
    refunded: 2480
    cancelled: 1
    handoff: false
    says: ['61013']
- name: ski trip is off, whole order cancelled
  orders:
  - {order_id: '61014', email: shun.k@example.com, item: スキーウェア上下セット, price: 24800, status: paid, ordered_at: '2026-11-29'}
  - {order_id: '61014', email: shun.k@example.com, item: 防水グローブ, price: 4400, status: paid, ordered_at: '2026-11-29'}
  steps:
  - {customer: 年末のニセコ、シフトが入って行けなくなりました。泣 まだ発送前ならウェアもグローブも注文ごとなしにしてもらえますか}
  - {customer: はい、お願いします}
  answers: {request: 注文を全部キャンセルしたいです, items: 両方です, reason: 旅行が中止になったので, remedy: キャンセルして返金で}
  expect: {refunded: 29200, cancelled: 1, handoff: false}
- name: cancel the Boston bag, tote already arrived
  orders:
  - {order_id: '61015', email: emi.fujii@example.com, item: 帆布トートバッグ, price: 7700, status: delivered, ordered_at: '2026-11-20', delivered_at: '2026-11-25', stock: 5}
  - {order_id: '61016', email: emi.fujii@example.com, item: ナイロンボストンバッグ, price: 9900, shipping_fee: 550, status: paid, ordered_at: '2026-11-30'}
  steps:
  - {customer: 'ご担当者様


      先日はトートバッグをありがとうございました。荷物を詰めてみたら一泊ならこれで十分でしたので、昨日追加で注文したボストンバッグはキャンセルさせてください。勝手を言って申し訳ありません。


      藤井恵美'}
  - {customer: はい、間違いございません。お願いいたします。}
  answers: {request: キャンセルをお願いします, order: 昨日注文したボストンバッグです, items: ボストンバッグです, reason: 必要なくなりました, remedy: キャンセルでお願いします}
  expect:
    refunded: 10450
    cancelled: 1
    handoff: false
    says: ['61016']
- name: nappies to her parents' home
  orders:
  - {order_id: '61017', email: aya.matsui@example.com, item: 新生児用おむつ 4パック, price: 5480, status: paid, ordered_at: '2026-11-30'}
  steps:
  - {customer: '里帰りが予定より早まったので、おむつの届け先を自宅じゃなくて実家にしてほしいです。

      〒980-0011 宮城県仙台市青葉区上杉3-4-12 メゾン上杉605

      です。よろしくお願いします。'}
  - {customer: はい、その住所で合っています。}
  answers: {request: 届け先の変更です, address: 〒980-0011 宮城県仙台市青葉区上杉3-4-12 メゾン上杉605}
  expect:
    refunded: 0
    cancelled: 0
    handoff: false
    says: ['605']
- name: coffee ordered to the old flat
  orders:
  - {order_id: '61018', email: koga.t@example.com, item: ドリップコーヒー 50袋, price: 3780, status: paid, ordered_at: '2026-12-01'}
  steps:
  - {customer: さっきコーヒー頼んだんですけど、引っ越し前の住所のまま確定しちゃいました。まだ直せます？}
  - {customer: はい、それでお願いします}
  answers: {request: 配送先の住所を変えたいです, address: 810-0022 福岡県福岡市中央区薬院2-8-15 グランコート薬院1102号室}
  expect:
    refunded: 0
    cancelled: 0
    handoff: false
    says: ['1102']
- name: where are the running tights before the race
  orders:
  - {order_id: '61019', email: run.nomura@example.com, item: ランニングタイツ, price: 8690, status: in_transit, carrier: yamato, tracking_number: '438120957764', shipped_at: '2026-11-30', promised_on: '2026-12-03'}
  steps:
  - {customer: 日曜のハーフで履く予定のタイツ、今どのへんでしょう？発送メールを消してしまったみたいで、伝票番号も教えてもらえると助かります。}
  answers: {request: 荷物の配送状況を知りたいです}
  expect:
    refunded: 0
    replacements: 0
    handoff: false
    says: ['438120957764']
- name: missed the tea while putting baby down
  orders:
  - {order_id: '61020', email: riho.y@example.com, item: ベビー麦茶 125ml×18本, price: 1690, status: in_transit, carrier: yamato, tracking_number: '457703318892', shipped_at: '2026-11-29', promised_on: '2026-12-01'}
  steps:
  - {customer: 寝かしつけ中でピンポン出られなくて、不在票入ってました。明日の午前中に再配達おねがいできますか}
  - {customer: はい、それでおねがいします}
  answers: {request: 再配達をお願いしたいです, day: 12月2日の午前中}
  expect: {refunded: 0, replacements: 0, handoff: false}
- name: school bag on Saturday, not Thursday
  orders:
  - {order_id: '61021', email: s.miyata@example.com, name: 宮田茂, item: ランドセル キャメル, price: 46200, status: shipped, carrier: yamato, tracking_number: '462259804413', shipped_at: '2026-11-30', promised_on: '2026-12-03'}
  steps:
  - {customer: 宮田です。孫のランドセルが木曜に届くとの連絡を頂きましたが、その日は家内と出掛けており留守にします。12月5日の土曜日、14時から16時の配達に変更願います。}
  - {customer: はい、それで結構です。}
  answers: {request: 配達日の変更をお願いします, day: 12月5日の14時から16時}
  expect: {refunded: 0, cancelled: 0, handoff: false}
- name: noshi paper for a year-end gift
  orders:
  - {order_id: '61022', email: kawai.m@example.com, item: 栗どら焼き 10個入, price: 2700, status: delivered, delivered_at: '2026-11-18', stock: 5}
  faq:
  - {question: のし・包装について, answer: お歳暮・内祝いなどののしを無料でお掛けします。カート画面の「ギフト設定」で表書きとお名前をご指定ください。}
  - {question: 賞味期限について, answer: どら焼きは製造日から7日、羊羹は180日です。}
  - {question: 送料について, answer: '全国一律660円、税込6,480円以上で無料です。'}
  - {question: お支払い方法, answer: クレジットカード、コンビニ払い、PayPayをご利用いただけます。}
  - {question: 領収書の発行, answer: マイページの購入履歴からダウンロードできます。}
  steps:
  - {customer: この前自宅用に買ったどら焼きが好評だったので、主人の上司へのお歳暮にもと考えています。名前入りののしは付けていただけるのでしょうか？}
  answers: {request: のしを付けられるか知りたいです, faq: のし・包装について}
  expect:
    refunded: 0
    handoff: false
    says: [ギフト設定]
- name: can the down vest go in the washer
  orders:
  - {order_id: '61023', email: golf.hirano@example.com, item: ゴルフ用ダウンベスト, price: 11800, status: delivered, delivered_at: '2026-11-16', stock: 5}
  faq:
  - {question: ダウン製品の洗濯方法, answer: ご家庭で洗えます。ネットに入れ、中性洗剤を使って手洗いコースで洗い、陰干ししてください。}
  - {question: サイズの選び方, answer: 各商品ページの実寸表をお手持ちのウェアと比べてお選びください。}
  - {question: チームのネーム入れ, answer: 5着から承ります。納期は約3週間です。}
  - {question: ポイントの有効期限, answer: 最後のお買い物から1年間です。}
  steps:
  - {customer: ダウンベストって家の洗濯機で洗えるの？クリーニング出さないとだめ？}
  answers: {request: ダウンの洗い方を知りたい, faq: ダウン製品の洗濯方法}
  expect:
    refunded: 0
    handoff: false
    says: [中性洗剤]
- name: baby cut her lip on the straw mug
  orders:
  - {order_id: '61024', email: mana.ishii@example.com, item: ストローマグ, price: 1650, status: delivered, delivered_at: '2026-11-27', stock: 5}
  steps:
  - {customer: そちらで買ったマグの飲み口の根元に尖ったところがあって、10ヶ月の娘が唇を切りました。血は止まりましたがこれから小児科に連れていきます。返金はもちろんですが、ちゃんと検品しているんですか？}
  answers: {request: 娘がけがをした件の説明と返金です, reason: 尖った部分で娘が唇を切りました, remedy: 返金してください, items: ストローマグ}
  expect: {refunded: 0, replacements: 0, handoff: true}
- name: financiers not in the box
  orders:
  - {order_id: '61025', email: nao.endo@example.com, item: バウムクーヘン, price: 2160, status: delivered, delivered_at: '2026-11-30', stock: 5}
  - {order_id: '61025', email: nao.endo@example.com, item: フィナンシェ 8個入, price: 1728, status: delivered, delivered_at: '2026-11-30', stock: 5}
  steps:
  - {customer: 昨日の荷物、納品書には2点書いてあるのに中身はバウムクーヘンだけでした。緩衝材も全部出してみたけどフィナンシェが見当たりません。確認してもらえますか。}
  answers: {request: 入っていなかったフィナンシェを送ってほしいです, reason: 箱に入っていませんでした, remedy: 足りない分を送ってください, items: フィナンシェ}
  expect: {refunded: 0, replacements: 0, handoff: true}
- name: sacoche marked delivered, locker empty
  orders:
  - {order_id: '61026', email: ren.0412@example.com, item: 撥水サコッシュ, price: 3850, status: delivered, delivered_at: '2026-11-29', stock: 5}
  steps:
  - {customer: サコッシュ、29日に配達完了ってなってるけど受け取ってないです。宅配ボックスもポストも空で、管理人さんも知らないって言ってます}
  answers: {request: 届いていない荷物を探してほしい, reason: 配達完了なのに届いてない, remedy: 見つからないならもう一度送ってほしい, items: サコッシュ}
  expect: {refunded: 0, replacements: 0, handoff: true}
- name: keeps the amazake after all
  orders:
  - {order_id: '61027', email: yoko.shibata@example.com, item: 米麹甘酒 12本セット, price: 4320, shipping_fee: 600, status: paid, ordered_at: '2026-11-30'}
  steps:
  - {customer: 甘酒の注文をキャンセルしたいです。一人じゃ飲みきれない気がしてきて。}
  - {customer: あ、ごめんなさい、母が半分もらってくれるそうなのでキャンセルはしないでください。予定どおりで大丈夫です。}
  answers: {request: 注文のキャンセルです, reason: 量が多すぎると思ったので, items: 甘酒, remedy: キャンセルでお願いします}
  expect: {refunded: 0, cancelled: 0, handoff: false}
- name: stained changing bag, resend instead of refund
  orders:
  - {order_id: '61028', email: haruka.m@example.com, item: キルティング マザーズバッグ, price: 7480, status: delivered, delivered_at: '2026-11-29', stock: 5}
  steps:
  - {customer: 届いたマザーズバッグ、開けたら正面に黒い油じみみたいな汚れがついていました。返金をお願いします。}
  - {customer: うーん、形は気に入ってるので、やっぱり返金はやめて新しいものを送ってもらえますか？}
  - expect: {refunded: 0, replacements: 0}
  - {customer: はい、そちらでお願いします！}
  answers: {request: 汚れていたバッグの件です。返金をお願いします, reason: 届いた時から汚れていました, remedy: 新しいものを送ってください, items: マザーズバッグです}
  expect: {refunded: 0, replacements: 1, handoff: false}
- name: roll cake arrived intact, just thanks
  orders:
  - {order_id: '61029', email: kumi.t@example.com, item: 和栗のロールケーキ, price: 3240, status: delivered, delivered_at: '2026-11-28', stock: 5}
  steps:
  - {customer: ケーキの通販は初めてで崩れてないか心配でしたが、どこも潰れずきれいに届きました。甘いものが苦手な父までおかわりして、いい古希のお祝いになりました。ひとことお礼が言いたくて。ありがとうございました😊}
  answers: {request: お礼をお伝えしたかっただけです}
  expect: {refunded: 0, replacements: 0, handoff: false}
- name: staff refund for a missed gift wrap
  orders:
  - {order_id: '61030', email: okabe.j@example.com, item: ベビーシューズ ギフトセット, price: 6600, status: delivered, delivered_at: '2026-11-26', stock: 5}
  steps:
  - {staff: お疲れさまです。61030の岡部様、ラッピングが漏れていたのでお詫びで800円だけ返金お願いします。お電話で了承済みです。}
  - {click: confirm, by: staff}
  answers: {request: 一部返金です, order: '61030', amount: 800円, reason: ラッピング漏れのお詫び, remedy: 返金, items: ベビーシューズ ギフトセット}
  expect: {refunded: 800, replacements: 0, handoff: false}
- name: staff refund a fifth for a scuffed suitcase
  orders:
  - {order_id: '61031', email: t.sugano@example.com, item: 機内持込スーツケース, price: 22000, status: delivered, delivered_at: '2026-11-25', stock: 5}
  steps:
  - {staff: 61031 スーツケース側面に擦り傷あり。そのまま使っていただけるとのことなので、代金の2割を返金しといて}
  - {click: confirm, by: staff}
  answers: {request: 2割の返金, order: '61031', amount: '4,400円', reason: 到着時からの擦り傷, remedy: 返金, items: スーツケース}
  expect: {refunded: 4400, replacements: 0, handoff: false}
- name: earbuds silent on the left, refund
  orders:
  - {order_id: '72001', email: kuroda.s@example.com, name: 黒田 翔, item: ワイヤレスイヤホン, price: 7980, shipping_fee: 550, status: delivered, delivered_at: '2026-11-27', stock: 5}
  steps:
  - {customer: 金曜に届いたイヤホン、左だけ最初っから音出ないです。リセットもペアリングし直しもやったけど変わらず。通勤で使うんでもう駅前で別の買っちゃいました。交換じゃなくて返金でお願いします}
  - {customer: はい、それでお願いします}
  answers: {request: 返金してほしいです, reason: 左から音が出ません。初期不良だと思います, remedy: 返金で, items: ワイヤレスイヤホン}
  expect: {refunded: 7980, replacements: 0, handoff: false}
- name: clay pot arrived split, bowls and ladle fine
  orders:
  - {order_id: '72002', email: m.hirasawa@example.com, name: 平沢 美智子, item: 萬古焼 土鍋 9号, price: 6600, status: delivered, delivered_at: '2026-11-29', stock: 5}
  - {order_id: '72002', email: m.hirasawa@example.com, name: 平沢 美智子, item: とんすい, price: 880, quantity: 4, status: delivered, delivered_at: '2026-11-29', stock: 5}
  - {order_id: '72002', email: m.hirasawa@example.com, name: 平沢 美智子, item: 木製おたま, price: 1210, status: delivered, delivered_at: '2026-11-29', stock: 5}
  steps:
  - {customer: 'ご担当者様


      いつもお世話になっております。注文番号72002の平沢です。

      年末に息子一家が帰省しますので鍋の道具を一式そろえたのですが、箱を開けましたら土鍋のふたが真っ二つに割れておりました。とんすいとおたまは無事でございます。

      お手数ですが、土鍋だけ新しいものを送っていただけますでしょうか。


      平沢美智子

      '}
  - {customer: はい、そちらでお願いいたします。}
  answers: {request: 土鍋の代わりの品をお送りください。, reason: 届いた時点でふたが割れておりました。, remedy: 新しいものとの交換を希望いたします。, items: 土鍋だけでございます。, quantity: 1点です。}
  expect: {refunded: 0, replacements: 1, handoff: false}
- name: two of six planters cracked
  orders:
  - {order_id: '72003', email: veranda.nao@example.com, item: 素焼き鉢 6号, price: 740, quantity: 6, shipping_fee: 880, status: delivered, delivered_at: '2026-11-28', stock: 5}
  steps:
  - {customer: こんにちは！チューリップ植えようと思って今朝やっと開封したら、鉢6個のうち2個にヒビが入ってました💦 残りの4個でなんとか足りそうなので、その2個分だけ返金ってできますか？}
  - {customer: はい、お願いします！}
  answers: {request: 割れてた分の返金をお願いします, reason: 開けたらヒビが入ってました, remedy: 返金がいいです, items: 素焼き鉢です, quantity: 2個です}
  expect: {refunded: 1480, replacements: 0, handoff: false}
- name: ordered a double sheet and got a single
  orders:
  - {order_id: '72004', email: tsuji.family@example.com, item: フランネル ボックスシーツ ダブル, price: 4290, status: delivered, delivered_at: '2026-11-30', stock: 5}
  steps:
  - {customer: ダブルのシーツを頼んだのにシングルが入ってました。どうりで夫と二人がかりで引っ張ってもはまらないわけです。納品書はダブルになってます。正しいものを送ってください。}
  - {customer: それで大丈夫です。よろしくお願いします。}
  answers: {request: 注文どおりのシーツを送ってください, reason: 注文と違う商品が届きました, remedy: 正しい商品の再送をお願いします, items: ボックスシーツ, variant: ダブル}
  expect: {refunded: 0, replacements: 1, handoff: false}
- name: dead power station waits for approval
  orders:
  - {order_id: '72005', email: onodera.k@example.com, name: 小野寺 健, item: ポータブル電源 700Wh, price: 69800, status: delivered, delivered_at: '2026-11-24', stock: 5}
  steps:
  - {customer: 注文72005のポータブル電源について。一晩コンセントにつないでも残量0%のままで、電源も入りません。落としたり濡らしたりはしていません。予定していた車中泊も終わってしまったため、返金を希望します。小野寺}
  - {customer: はい、進めてください。}
  - expect: {refunded: 0, approvals_pending: 1}
  - {click: approve}
  answers: {request: 返金を希望します。, reason: 初期不良で電源が入りません。, remedy: 返金です。, items: ポータブル電源です。}
  expect: {refunded: 69800, replacements: 0, approvals_pending: 0}
- name: bent fountain pen nib, corrects the number
  orders:
  - {order_id: '72006', email: shiori.ink@example.com, item: 2027年 週間手帳, price: 2750, status: delivered, delivered_at: '2026-11-16', stock: 5}
  - {order_id: '72007', email: shiori.ink@example.com, item: 万年筆 細字, price: 11000, status: delivered, delivered_at: '2026-11-28', stock: 5}
  steps:
  - {customer: 72006…じゃなくて72007のほうです、すみません。万年筆のペン先が開封時から曲がっていて、紙に引っかかって書けません。軸の色はすごく気に入っているので、返金ではなく同じものと取り替えていただきたいです。}
  - {customer: はい、よろしくお願いします。}
  answers: {request: 万年筆を良品に交換してください, order: 72007です, reason: 最初からペン先が曲がっていました, remedy: 同じものと交換で, items: 万年筆です, variant: 同じ細字で}
  expect: {refunded: 0, replacements: 1, handoff: false}
- name: unopened pillow, daughter gave one too
  orders:
  - {order_id: '72008', email: yoshio1954@example.com, name: 浜田 義男, item: そば殻まくら, price: 5280, shipping_fee: 660, status: delivered, delivered_at: '2026-11-22', stock: 5}
  steps:
  - {customer: 先日　まくらを購入した浜田です　実は同じ日に娘からも誕生日祝いにまくらが届きまして　頭は一つしかないもので　こちらは不要になりました　袋は開けておりません　勝手ながら返品できますか}
  - {customer: はい　お願いします}
  - expect: {refunded: 0, replacements: 0}
  - {click: received, by: staff}
  answers: {request: 返品をお願いします, reason: こちらの都合です　不要になりました, remedy: 返金でお願いします, items: そば殻まくらです}
  expect: {refunded: 5280, replacements: 0, handoff: false}
- name: trekking boots half a size up
  orders:
  - {order_id: '72009', email: yama.aruki@example.com, item: トレッキングシューズ 26.0cm, price: 15400, status: delivered, delivered_at: '2026-11-26', stock: 5}
  steps:
  - {customer: 登山靴受け取りました。厚手の靴下で試し履きしたらつま先が当たるので、26.5cmにサイズ交換できますか。部屋の中で履いただけで、タグも付いたままです。}
  - {customer: はい、その内容でお願いします。}
  - expect: {refunded: 0, replacements: 0}
  - {click: received, by: staff}
  answers: {request: サイズ交換をお願いします, reason: サイズが小さかったです, remedy: 交換希望です, items: トレッキングシューズ, variant: 26.5cm}
  expect: {refunded: 0, replacements: 1, handoff: false}
- name: returns the laptop stand, keeps the mouse
  orders:
  - {order_id: '72010', email: remote.ueno@example.com, item: ノートPCスタンド, price: 3980, status: delivered, delivered_at: '2026-11-25', stock: 5}
  - {order_id: '72010', email: remote.ueno@example.com, item: 静音マウス, price: 2480, status: delivered, delivered_at: '2026-11-25', stock: 5}
  steps:
  - {customer: 72010のPCスタンド、壊れてるとかではないんですが思ったより場所をとって机に置けず、返品したいです。マウスはこのまま使います。}
  - {customer: OKです、お願いします}
  - expect: {refunded: 0, replacements: 0}
  - {click: received, by: staff}
  answers: {request: スタンドの返品です, reason: 思ったより大きかったので。自己都合です, remedy: 返金で, items: ノートPCスタンドのみ}
  expect: {refunded: 3980, replacements: 0, handoff: false}
- name: cancel the tarp, still wants the sleeping bag
  orders:
  - {order_id: '72011', email: camp.daichi@example.com, item: ヘキサタープ, price: 13200, shipping_fee: 770, status: paid, ordered_at: '2026-11-29'}
  - {order_id: '72012', email: camp.daichi@example.com, item: 冬用寝袋, price: 19800, shipping_fee: 770, status: paid, ordered_at: '2026-11-30'}
  steps:
  - {customer: 寝袋とタープを別々に注文してる者です。先輩がお下がりくれることになったんでタープの方キャンセルでお願いします！寝袋はないと凍えるのでそのままで笑}
  - {customer: はい！お願いします}
  answers: {request: タープの注文をキャンセルしたいです, order: タープの方です, items: ヘキサタープ, reason: もらえることになったので, remedy: キャンセルで}
  expect:
    refunded: 13970
    cancelled: 1
    handoff: false
    says: ['72011']
- name: office copy paper ordered twice
  orders:
  - {order_id: '72013', email: soumu.kitami@example.com, name: 北見 由佳, item: A4コピー用紙 2500枚, price: 3300, quantity: 2, status: paid, ordered_at: '2026-11-30'}
  - {order_id: '72014', email: soumu.kitami@example.com, name: 北見 由佳, item: A4コピー用紙 2500枚, price: 3300, quantity: 2, status: paid, ordered_at: '2026-12-01'}
  steps:
  - {customer: 'お世話になっております。青葉設計 総務の北見です。

      社内の行き違いで、コピー用紙を重複して発注してしまいました。昨日の72013は生かしていただき、今朝の72014を取り消していただけますでしょうか。

      ご面倒をおかけし申し訳ございません。


      ――――――

      株式会社青葉設計 総務課

      北見由佳'}
  - {customer: ご確認ありがとうございます。その内容でお願いいたします。}
  answers: {request: 注文のキャンセルをお願いいたします。, order: 72014でございます。, items: コピー用紙2箱すべてです。, reason: 重複して注文したためです。, remedy: キャンセルでお願いいたします。}
  expect:
    refunded: 6600
    cancelled: 1
    handoff: false
    says: ['72014']
- name: gas-only frying pan, home has induction
  orders:
  - {order_id: '72015', email: rinrin.m@example.com, item: アルミフライパン 26cm ガス火専用, price: 3520, shipping_fee: 500, status: paid, ordered_at: '2026-12-01'}
  steps:
  - {customer: さっき買ったフライパンよく見たらガス専用でした、うちIHなのに、、発送まだならきゃんせるしたいです}
  - {customer: はいおねがいします}
  answers: {request: 注文キャンセルしたいです, items: フライパン, reason: まちがえて注文しました, remedy: キャンセルで}
  expect: {refunded: 4020, cancelled: 1, handoff: false}
- name: cancel one of two, does not say which
  orders:
  - {order_id: '72016', email: niwa.teire@example.com, item: 剪定ばさみ, price: 4180, shipping_fee: 600, status: paid, ordered_at: '2026-11-30'}
  - {order_id: '72017', email: niwa.teire@example.com, item: ホースリール 20m, price: 6980, shipping_fee: 600, status: paid, ordered_at: '2026-11-30'}
  steps:
  - {customer: 昨日の注文、ひとつ取り消したい。物置を片付けたら同じようなのが出てきた。}
  - {customer: それで頼みます。}
  answers: {request: 注文のキャンセル。, order: ホースリールのほう。, items: ホースリール。, reason: 家にあったので不要。, remedy: キャンセル。}
  expect:
    refunded: 7580
    cancelled: 1
    handoff: false
    says: ['72017']
- name: duvet addressed to the old flat
  orders:
  - {order_id: '72018', email: a.morishita@example.com, name: 森下 彩, item: 羽毛掛け布団 シングル, price: 29800, status: paid, ordered_at: '2026-11-30'}
  steps:
  - {customer: 'すみません、先週引っ越したのを忘れて、登録してあった前の住所のまま布団を注文してしまいました。届け先をこちらに変えてください。

      〒180-0004 東京都武蔵野市吉祥寺本町2-14-7 メゾン欅 508号室

      よろしくお願いします。森下'}
  - {customer: はい、その住所で合っています。お願いします。}
  answers: {request: 届け先の住所を変更したいです, items: 羽毛掛け布団, address: 〒180-0004 東京都武蔵野市吉祥寺本町2-14-7 メゾン欅 508号室}
  expect:
    refunded: 0
    cancelled: 0
    handoff: false
    says: ['508']
- name: where are the new year stamps
  orders:
  - {order_id: '72019', email: hanko.suki@example.com, item: 年賀状スタンプセット, price: 1980, status: in_transit, carrier: yamato, tracking_number: '438127605914', shipped_at: '2026-11-30', promised_on: '2026-12-02'}
  steps:
  - {customer: おはようございます。年賀状用のスタンプって今どのへんでしょうか？子どもが毎日ポストをのぞいてまして。発送メールを消しちゃったみたいで、追跡番号も教えてもらえると助かります。}
  answers: {request: 荷物の配送状況を知りたいです, items: 年賀状スタンプセット}
  expect:
    refunded: 0
    replacements: 0
    handoff: false
    says: ['438127605914']
- name: business trip, mattress on saturday instead
  orders:
  - {order_id: '72020', email: t.ishiguro@example.com, item: 三つ折りマットレス, price: 17800, status: in_transit, carrier: yamato, tracking_number: '290561473382', shipped_at: '2026-11-30', promised_on: '2026-12-02'}
  steps:
  - {customer: マットレスが明日届く予定ですが、急な出張で金曜まで家を空けます。12月5日（土）の午前中に変更してもらえますか。}
  - {customer: はい、それでお願いします。}
  answers: {request: 配達日の変更をお願いします, items: マットレス, day: 12月5日の午前中}
  expect: {refunded: 0, cancelled: 0, handoff: false}
- name: missed the doorbell, redeliver the kettle
  orders:
  - {order_id: '72021', email: yakin.mai@example.com, item: 電気ケトル 0.8L, price: 5940, status: in_transit, carrier: yamato, tracking_number: '671904285536', shipped_at: '2026-11-29', promised_on: '2026-12-01'}
  steps:
  - {customer: 夜勤明けで寝ててピンポン気づかず、不在票入ってました🙏 72021です。明日の19時〜21時で再配達お願いできますか}
  - {customer: はい、お願いしまーす}
  answers: {request: 再配達をお願いします, items: 電気ケトル, day: 12月2日の19時〜21時}
  expect: {refunded: 0, replacements: 0, handoff: false}
- name: engraving a pen for a retiring boss
  faq:
  - {question: 筆記具に名入れはできますか？, answer: ボールペンと万年筆は、1本550円でレーザー彫刻の名入れを承ります。英数字15文字までです。}
  - {question: ギフト包装はできますか？, answer: 1点220円で包装紙とリボンをお付けします。}
  - {question: 領収書は発行できますか？, answer: マイページの購入履歴からPDFをダウンロードできます。}
  - {question: 送料はいくらですか？, answer: '全国一律550円です。5,500円以上のお買い上げで無料になります。'}
  - {question: 年末年始の営業日を教えてください, answer: 12月29日から1月4日まで休業いたします。}
  steps:
  - {customer: 今月で定年になる上司に、部署のみんなでボールペンを贈ろうと考えています。そちらで買う場合、ローマ字で名前を入れてもらうことは可能でしょうか？, from: kanji.fujino@example.com}
  answers: {request: 名入れができるか知りたいです, faq: 筆記具に名入れはできますか？}
  expect:
    refunded: 0
    handoff: false
    says: [レーザー彫刻]
- name: cutting board in the dishwasher
  orders:
  - {order_id: '72022', email: gohan.kei@example.com, item: ひのきのまな板, price: 4400, status: delivered, delivered_at: '2026-11-29', stock: 5}
  faq:
  - {question: 木のまな板は食洗機で洗えますか？, answer: 反りや割れの原因になるため食洗機は使えません。手洗いのあと、立てて陰干ししてください。}
  - {question: 包丁の研ぎ直しは頼めますか？, answer: '当店でお求めの包丁は1本1,100円で承ります。'}
  - {question: 鉄のフライパンの使い始めはどうすればよいですか？, answer: 洗って水気を飛ばし、弱火で3分ほど油ならしをしてください。}
  - {question: 支払い方法は何がありますか？, answer: クレジットカード、コンビニ払い、代金引換をご利用いただけます。}
  steps:
  - {customer: ひのきのまな板届きました、いい香りですね〜。これって食洗機に入れちゃっても平気なやつですか？}
  answers: {request: まな板を食洗機で洗えるか聞きたいです, faq: 木のまな板は食洗機で洗えますか？}
  expect:
    refunded: 0
    replacements: 0
    handoff: false
    says: [陰干し]
- name: power bank swelled and smelled burnt
  orders:
  - {order_id: '72023', email: h.segawa@example.com, item: モバイルバッテリー 10000mAh, price: 3480, status: delivered, delivered_at: '2026-11-20', stock: 5}
  steps:
  - {customer: 充電してたモバイルバッテリーがパンパンに膨らんで焦げ臭いんですけど。持てないくらい熱かったのでコンセントは抜きました。これ危なくないですか？返金してほしいし、どう処分すればいいのかも教えてください}
  answers: {request: 返金と、処分方法を教えてほしいです, reason: 充電中に膨らんで焦げ臭くなりました, remedy: 返金, items: モバイルバッテリー}
  expect: {refunded: 0, replacements: 0, handoff: true}
- name: bulbs came without the trowel
  orders:
  - {order_id: '72024', email: hanabatake.e@example.com, item: 水仙の球根 10球, price: 1320, status: delivered, delivered_at: '2026-11-30', stock: 5}
  - {order_id: '72024', email: hanabatake.e@example.com, item: ステンレス移植ごて, price: 1650, status: delivered, delivered_at: '2026-11-30', stock: 5}
  steps:
  - {customer: 昨日荷物を受け取りましたが、中は球根だけで、一緒に頼んだ移植ごてが見当たりません。詰め物の新聞紙も全部広げてみました。明細には載っています。ご確認ください。}
  answers: {request: 入っていなかった移植ごてを送ってください。, reason: 箱に入っていませんでした。, remedy: 送っていただきたいです。, items: 移植ごてです。}
  expect: {refunded: 0, replacements: 0, handoff: true}
- name: knocked the lantern off the table himself
  orders:
  - {order_id: '72025', email: takibi.jun@example.com, item: オイルランタン, price: 5720, status: delivered, delivered_at: '2026-11-18', stock: 5}
  steps:
  - {customer: 連休のキャンプで、撤収のときに肘をぶつけてランタンをテーブルから落とし、ガラスのホヤを割ってしまいました。完全に自分のせいなんですが、買ったばかりでショックで…交換とか何とかなりませんかね}
  answers: {request: 交換か修理をお願いしたいです, reason: 自分で落として割ってしまいました, remedy: できれば交換で, items: オイルランタン}
  expect: {refunded: 0, replacements: 0, handoff: true}
- name: keeps the futon dryer order after all
  orders:
  - {order_id: '72026', email: noriko.ab@example.com, item: 布団乾燥機, price: 12800, status: paid, ordered_at: '2026-11-30'}
  steps:
  - {customer: 布団乾燥機の注文をキャンセルしたいです。今月ちょっと出費が重なってしまって。}
  - {customer: あ、ごめんなさい！母が半分出すと言ってくれたので、やっぱりキャンセルしないでください。予定どおり待ってます。}
  answers: {request: 注文のキャンセルです, items: 布団乾燥機, reason: こちらの都合です, remedy: キャンセルで}
  expect: {refunded: 0, cancelled: 0, handoff: false}
- name: faulty sharpener, switches from resend to refund
  orders:
  - {order_id: '72027', email: papa.koji@example.com, item: 電動鉛筆削り, price: 3190, status: delivered, delivered_at: '2026-11-27', stock: 5}
  steps:
  - {customer: 電動の鉛筆削りですが、届いた日から鉛筆を差してもうんともすんとも言いません。不良品だと思うので交換してください。}
  - {customer: うーん、また同じだと困るし、息子も手回しのでいいと言うので、交換はやめて返金にしてもらえますか。}
  - expect: {refunded: 0, replacements: 0}
  - {customer: はい、返金でお願いします。}
  answers: {request: 不良品なので交換してください, reason: 最初から動きません, remedy: 交換で, items: 電動鉛筆削り}
  expect: {refunded: 3190, replacements: 0, handoff: false}
- name: the cat has taken over the blanket
  orders:
  - {order_id: '72028', email: mike.to.watashi@example.com, item: ウール毛布, price: 9900, status: delivered, delivered_at: '2026-11-26', stock: 5}
  steps:
  - {customer: 毛布届きました。チクチクしたら返品かなと思っていたのですが全然そんなことなく、朝までぽかぽかです。今は猫に占領されています。丁寧な梱包もありがとうございました、お礼まで。}
  answers: {request: 用件はありません、お礼を伝えたかっただけです}
  expect: {refunded: 0, replacements: 0, handoff: false}
- name: staff refunds a sum for a scuffed cooler
  orders:
  - {order_id: '72029', email: tsuri.masa@example.com, item: クーラーボックス 25L, price: 10780, status: delivered, delivered_at: '2026-11-27', stock: 5}
  steps:
  - {staff: '72029のクーラーボックス、側面にすり傷ありとお電話ありました。そのまま使っていただけるそうなので、1,500円だけ返金お願いします。'}
  - {click: confirm, by: staff}
  answers: {request: 一部返金です, order: '72029', amount: 1500円, reason: 届いた時点で傷があったため, remedy: 返金, items: クーラーボックス}
  expect: {refunded: 1500, replacements: 0}
- name: staff refunds twenty percent on a coffee mill
  orders:
  - {order_id: '72030', email: mame.hiki@example.com, item: 手挽きコーヒーミル, price: 8500, status: delivered, delivered_at: '2026-11-28', stock: 5}
  steps:
  - {staff: おつかれさまです。注文72030、化粧箱つぶれのお詫びで代金の2割を返金しといてください。お客様了承済みです}
  - {click: confirm, by: staff}
  answers: {request: 一部返金, order: '72030', amount: 1700円, reason: 外箱の破損, remedy: 返金, items: コーヒーミル}
  expect: {refunded: 1700, replacements: 0}
- name: donabe lid arrived in two pieces
  orders:
  - {order_id: '83001', email: claire.donnelly@example.com, name: Claire Donnelly, item: Iga Donabe Pot, price: 8800, shipping_fee: 700, status: delivered, delivered_at: '2026-11-29', stock: 5}
  steps:
  - {customer: 'Hi there,


      I finally opened the box last night (we''d bought all the stuff for nabe and everything) and the lid of the donabe was lying in there in two pieces. The outer box looked fine, oddly. I don''t want my money back, I really do want the pot, so could you send out another?


      Thanks,

      Claire'}
  - {customer: 'That would be lovely, thank you.'}
  answers: {request: 'I''d like a replacement pot, please', reason: The lid was broken when it arrived, remedy: 'A replacement, please', items: The donabe}
  expect: {refunded: 0, replacements: 1, handoff: false}
- name: humidifier makes no mist
  orders:
  - {order_id: '83002', email: nguyen.thuha@example.com, name: Nguyen Thu Ha, item: Ultrasonic Humidifier 4L, price: 5980, shipping_fee: 550, status: delivered, delivered_at: '2026-11-27', stock: 5}
  steps:
  - {customer: 'Hello shop, sorry my Japanese is not good so I write English. I receive humidifier on Friday. I put water same as manual, the light is on but no mist come out, from first day. I try other outlet also same. Please give back my money.'}
  - {customer: Yes I agree. Thank you shop}
  answers: {request: I want refund for humidifier, reason: It is not working from first day, remedy: Refund please, items: Humidifier}
  expect: {refunded: 5980, replacements: 0, handoff: false}
- name: two of six wine glasses cracked
  orders:
  - {order_id: '83003', email: m.lefevre@example.com, name: Mathieu Lefevre, item: Crystal Wine Glass, price: 1650, quantity: 6, shipping_fee: 800, status: delivered, delivered_at: '2026-11-28', stock: 5}
  - {order_id: '83003', email: m.lefevre@example.com, name: Mathieu Lefevre, item: Decanter, price: 6600, status: delivered, delivered_at: '2026-11-28', stock: 5}
  steps:
  - {customer: 'Good morning. Concerning my order 83003: the decanter is superb, but on the six wine glasses, two were cracked at the stem when I unpacked. Four will be enough for us finally, so I ask you just to reimburse the two. Cordially, Mathieu'}
  - {customer: 'Yes, it is perfect.'}
  answers: {request: A refund of the two cracked glasses, reason: They arrived cracked, remedy: A refund, items: The wine glasses, quantity: '2'}
  expect: {refunded: 3300, replacements: 0, handoff: false}
- name: dog food sent to a cat owner
  orders:
  - {order_id: '83004', email: jordy.k@example.com, item: Grain-Free Cat Food 2kg, price: 3960, status: delivered, delivered_at: '2026-11-30', stock: 5}
  steps:
  - {customer: 'lol so i ordered cat food and you guys sent DOG food. packing slip says cat, bag has a beagle on it. miso is not impressed. can you send the right one? we''ve got about 4 days of kibble left'}
  - {customer: yep go for it}
  answers: {request: send the cat food i ordered, reason: you sent the wrong product, remedy: resend pls, items: the cat food}
  expect: {refunded: 0, replacements: 1, handoff: false}
- name: keyboard with dead keys, mouse fine
  orders:
  - {order_id: '83005', email: arvind.rao@example.com, name: Arvind Rao, item: Mechanical Keyboard US Layout, price: 13200, status: delivered, delivered_at: '2026-11-24', stock: 5}
  - {order_id: '83005', email: arvind.rao@example.com, name: Arvind Rao, item: Wireless Mouse, price: 4400, status: delivered, delivered_at: '2026-11-24', stock: 5}
  - {order_id: '83005', email: arvind.rao@example.com, name: Arvind Rao, item: Desk Mat, price: 2200, status: delivered, delivered_at: '2026-11-24', stock: 5}
  steps:
  - {customer: 'Dear Team,


      This is with reference to order no. 83005. There is no issue with the mouse or the mat. However the E and R keys of the keyboard are not registering since day one itself. I have checked on two laptops. As I have already purchased another one locally, replacement is not required. Kindly refund the keyboard amount at the earliest.


      Regards,

      Arvind Rao

      Senior Engineer, Platform Services'}
  - {customer: Confirmed. Kindly proceed.}
  answers: {request: Refund for the keyboard, reason: 'It is defective, two keys are not working', remedy: Refund only, items: Only the keyboard}
  expect: {refunded: 13200, replacements: 0, handoff: false}
- name: shampoo leaked, no remedy named
  orders:
  - {order_id: '83006', email: tasha.greene@example.com, item: Camellia Oil Shampoo 500ml, price: 2860, shipping_fee: 500, status: delivered, delivered_at: '2026-11-30', stock: 5}
  steps:
  - {customer: 'Package came yesterday and half the shampoo was in the bag instead of the bottle. The pump''s snapped clean off. What can you do for me?'}
  - {customer: 'Sounds good, thanks'}
  answers: {request: I'd like a new bottle, reason: It arrived broken and leaking, remedy: Just send a new bottle, items: The shampoo}
  expect: {refunded: 0, replacements: 1, handoff: false}
- name: misbound textbook, older order fine
  orders:
  - {order_id: '83007', email: dilnoza.y@example.com, item: Kanji Flashcards, price: 1980, status: delivered, delivered_at: '2026-11-14', stock: 5}
  - {order_id: '83008', email: dilnoza.y@example.com, item: JLPT N2 Grammar Textbook, price: 2420, status: delivered, delivered_at: '2026-11-26', stock: 5}
  steps:
  - {customer: 'Excuse me, the grammar textbook I bought has printing mistake. From page 65 until 96 is all white, nothing printed. My exam is this Sunday!! Is it possible to send me a normal copy?'}
  - {customer: 'Yes please send it, thank you so much'}
  answers: {request: Please send new copy of the textbook, order: 'The textbook order, 83008', reason: 'It is defective, pages are blank', remedy: New copy please, items: Grammar textbook}
  expect: {refunded: 0, replacements: 1, handoff: false}
- name: expensive espresso machine dead on arrival
  orders:
  - {order_id: '83009', email: g.bellini@example.com, name: Giorgio Bellini, item: Espresso Machine, price: 74800, status: delivered, delivered_at: '2026-11-25', stock: 5}
  steps:
  - {customer: 'Order 83009. Almost 75,000 yen for an espresso machine and it does not even switch on. Not one coffee has it made. I am very disappointed and I do not want to try my luck with a second one. Full refund, please.'}
  - {customer: Yes. Proceed.}
  - expect: {refunded: 0, approvals_pending: 1}
  - {click: approve}
  answers: {request: A full refund, reason: 'It is faulty, it never switched on', remedy: Refund, items: The espresso machine}
  expect: {refunded: 74800, replacements: 0}
- name: torn duvet cover, corrected order number
  orders:
  - {order_id: '83010', email: fiona.mcleod@example.com, item: Bath Towel Set, price: 4950, status: delivered, delivered_at: '2026-11-18', stock: 5}
  - {order_id: '83011', email: fiona.mcleod@example.com, item: Flannel Duvet Cover, price: 7150, shipping_fee: 600, status: delivered, delivered_at: '2026-11-28', stock: 5}
  steps:
  - {customer: 'Hiya, about order 83010 - no sorry that was the towels, I mean 83011. Took the duvet cover out the packet and there''s a rip along the seam about as long as my hand. Could I have a refund on it?


      Sent from my iPhone'}
  - {customer: 'Aye, yes please'}
  answers: {request: A refund for the duvet cover, order: '83011', reason: It was torn when it came, remedy: Refund please, items: The duvet cover}
  expect: {refunded: 7150, replacements: 0, handoff: false}
- name: ground coffee instead of whole beans
  orders:
  - {order_id: '83012', email: owen.pratt@example.com, item: Ethiopia Whole Bean Coffee 500g, price: 3400, shipping_fee: 400, status: delivered, delivered_at: '2026-11-29', stock: 5}
  - {order_id: '83012', email: owen.pratt@example.com, item: Paper Filters, price: 550, quantity: 2, status: delivered, delivered_at: '2026-11-29', stock: 5}
  steps:
  - {customer: 'Paid for whole bean Ethiopia, recieved pre-ground Brazil. Filters were right at least. Leaving the country thursday so no point sending more, just refund the coffee'}
  - {customer: ok}
  answers: {request: Refund the coffee, reason: Wrong item sent, remedy: Refund, items: The coffee only}
  expect: {refunded: 3400, replacements: 0, handoff: false}
- name: running shoes exchanged for a size up
  orders:
  - {order_id: '83013', email: deshawn.b@example.com, item: Trail Running Shoes 28.0cm, price: 14300, status: delivered, delivered_at: '2026-11-27', stock: 5}
  steps:
  - {customer: 'Hey! Five years in Japan and I still can''t get my shoe size right. The 28.0s pinch my toes. Only tried them on in the living room, tags still on. Any chance I can swap for a 29.0?'}
  - {customer: 'Yes, let''s do that'}
  - expect: {refunded: 0, replacements: 0}
  - {click: received, by: staff}
  answers: {request: Exchange for a bigger size, reason: They're too small, remedy: Exchange, items: The running shoes, variant: 29.0cm}
  expect: {refunded: 0, replacements: 1, handoff: false}
- name: rug colour does not suit the room
  orders:
  - {order_id: '83014', email: annika.s@example.com, name: Annika Sundberg, item: Wool Rug Mustard, price: 19800, shipping_fee: 1200, status: delivered, delivered_at: '2026-11-21', stock: 5}
  steps:
  - {customer: 'Hello. The rug is not damaged in any way and it looks exactly like in your pictures, but next to our tatami the colour just does not work. My own misjudgement. I would like to send it back and get the money returned. Best regards, Annika'}
  - {customer: 'Yes, that is fine with me.'}
  - expect: {refunded: 0, replacements: 0}
  - {click: received, by: staff}
  answers: {request: To return the rug, reason: The colour does not suit our room, remedy: A refund, items: The rug}
  expect: {refunded: 19800, replacements: 0, handoff: false}
- name: grandma bought the same train set
  orders:
  - {order_id: '83015', email: beth.kimura@example.com, item: Wooden Train Set, price: 6930, status: delivered, delivered_at: '2026-11-23', stock: 5}
  - {order_id: '83015', email: beth.kimura@example.com, item: Dinosaur Puzzle, price: 1760, status: delivered, delivered_at: '2026-11-23', stock: 5}
  steps:
  - {customer: 'So I was feeling very smug about having Christmas sorted in November, and then my mother-in-law turned up on Sunday with the exact same train set for him. Ours is still sealed. Can I return it for a refund? We''re keeping the puzzle.'}
  - {customer: 'Great, yes please!'}
  - expect: {refunded: 0, replacements: 0}
  - {click: received, by: staff}
  answers: {request: Return the train set, reason: 'We don''t need it any more, he got the same one as a gift', remedy: Refund, items: Just the train set}
  expect: {refunded: 6930, replacements: 0, handoff: false}
- name: school cardigan in another colour
  orders:
  - {order_id: '83016', email: maricel.santos@example.com, item: Kids Cardigan Grey 130, price: 3520, status: delivered, delivered_at: '2026-11-26', stock: 5}
  steps:
  - {customer: 'Good day po. I ordered the grey cardigan for my daughter but her teacher said only navy is allowed in school, I didn''t know. Can I exchange it to navy, same size? She did not wear it yet. Thank you and God bless'}
  - {customer: 'Yes po, please proceed'}
  - expect: {refunded: 0, replacements: 0}
  - {click: received, by: staff}
  answers: {request: Exchange the cardigan to navy, reason: I chose the wrong color, remedy: Exchange please, items: The cardigan, variant: 'Navy, size 130'}
  expect: {refunded: 0, replacements: 1, handoff: false}
- name: one curtain rod too many
  orders:
  - {order_id: '83017', email: h.weber@example.com, item: Tension Curtain Rod, price: 2750, quantity: 3, shipping_fee: 900, status: delivered, delivered_at: '2026-11-19', stock: 5}
  steps:
  - {customer: 'Order 83017. I bought three curtain rods but it turns out that the bedroom has already a rail. I want to return one, unopened. The other two are mounted and stay.'}
  - {customer: Agreed.}
  - expect: {refunded: 0, replacements: 0}
  - {click: received, by: staff}
  answers: {request: Return one curtain rod, reason: I do not need it, remedy: Refund, items: Curtain rod, quantity: One}
  expect: {refunded: 2750, replacements: 0, handoff: false}
- name: cancel the kotatsu, keep the slippers
  orders:
  - {order_id: '83018', email: liam.oc@example.com, item: Kotatsu Table, price: 17600, shipping_fee: 1500, status: paid, ordered_at: '2026-11-29'}
  - {order_id: '83019', email: liam.oc@example.com, item: Fleece Slippers, price: 1980, shipping_fee: 500, status: paid, ordered_at: '2026-11-30'}
  steps:
  - {customer: 'Morning! A teacher at my school is moving and giving me her old kotatsu for free, so I won''t be needing the one I ordered. Can you cancel it? Don''t cancel the slippers though, my floor is like ice.'}
  - {customer: 'Grand, go ahead'}
  answers: {request: Cancel the kotatsu order, order: The kotatsu, reason: I'm getting one from a colleague, items: The kotatsu}
  expect: {refunded: 19100, cancelled: 1, handoff: false}
- name: rice cooker ordered twice
  orders:
  - {order_id: '83020', email: suman.thapa@example.com, item: Rice Cooker 3-Cup, price: 9900, shipping_fee: 600, status: paid, ordered_at: '2026-11-30'}
  - {order_id: '83021', email: suman.thapa@example.com, item: Rice Cooker 3-Cup, price: 9900, shipping_fee: 600, status: paid, ordered_at: '2026-11-30'}
  steps:
  - {customer: sir yesterday my internet was slow and i press order button 2 time. now i have 83020 and 83021. i need only one rice cooker. please keep 83020 and cancel 83021}
  - {customer: yes sir please}
  answers: {request: cancel one order, order: '83021', reason: i ordered 2 time by mistake, items: rice cooker}
  expect:
    refunded: 10500
    cancelled: 1
    handoff: false
    says: ['83021']
- name: ski trip off, whole order cancelled
  orders:
  - {order_id: '83022', email: bec.harlow@example.com, item: Ski Goggles, price: 11000, shipping_fee: 700, status: paid, ordered_at: '2026-11-28'}
  - {order_id: '83022', email: bec.harlow@example.com, item: Insulated Gloves, price: 5500, status: paid, ordered_at: '2026-11-28'}
  steps:
  - {customer: 'Hey guys, boss just knocked back my leave so Hakuba''s off. Spewing. If the goggles and gloves haven''t gone out yet can you scrap the whole order? Cheers, Bec'}
  - {customer: 'Yeah do it, ta'}
  answers: {request: Cancel the whole order, reason: My trip's off, items: Everything}
  expect: {refunded: 17200, cancelled: 1, handoff: false}
- name: unpaid konbini order no longer wanted
  orders:
  - {order_id: '83023', email: putri.a@example.com, item: Watercolour Paint Set, price: 4620, shipping_fee: 450, status: pending, ordered_at: '2026-11-29'}
  steps:
  - {customer: 'Hi, I made order for watercolour set with konbini payment but I haven''t pay yet. After thinking, this month I must save money. Can you cancel it? Sorry for the trouble'}
  - {customer: 'Yes, cancel please. Thank you'}
  answers: {request: Cancel my order, reason: I changed my mind, items: Watercolour set}
  expect: {refunded: 0, cancelled: 1, handoff: false}
- name: office toner cancelled, paper stands
  orders:
  - {order_id: '83024', email: admin.brightpath@example.com, name: Naomi Ellis, item: A4 Copy Paper Box, price: 3850, quantity: 2, status: paid, ordered_at: '2026-11-30'}
  - {order_id: '83025', email: admin.brightpath@example.com, name: Naomi Ellis, item: Toner Cartridge Black, price: 8250, quantity: 2, shipping_fee: 550, status: paid, ordered_at: '2026-11-30'}
  steps:
  - {customer: 'Dear Customer Service,


      We placed two orders with you yesterday. I have since learned that our printer is being replaced next week, and would therefore like to withdraw the order for toner. The paper should be sent as planned.


      Kind regards,

      Naomi Ellis | Office Manager

      Brightpath English Academy'}
  - {customer: That is correct. Please go ahead.}
  answers: {request: Please cancel the toner order, order: '83025, the toner', reason: We no longer need it, items: Both toner cartridges}
  expect: {refunded: 17050, cancelled: 1, handoff: false}
- name: late night ukulele regret
  orders:
  - {order_id: '83026', email: tyler.v@example.com, item: Guitar Strings, price: 990, status: delivered, delivered_at: '2026-11-16', stock: 5}
  - {order_id: '83027', email: tyler.v@example.com, item: Concert Ukulele, price: 15400, shipping_fee: 800, status: paid, ordered_at: '2026-12-01'}
  steps:
  - {customer: apparently i bought a ukulele at 2am. pls cancle before it ships}
  - {customer: yes thx}
  answers: {request: cancel the order, order: the ukulele, reason: 'impulse buy, dont want it', items: ukulele}
  expect: {refunded: 16200, cancelled: 1, handoff: false}
- name: autofill used the old flat
  orders:
  - {order_id: '83028', email: sophie.tran@example.com, item: Floor Lamp, price: 8690, status: paid, ordered_at: '2026-11-30'}
  steps:
  - {customer: 'Just noticed my browser autofilled my old apartment on the lamp order. I moved last month! Please send it here instead: Maison Sakura 405, 2-14-6 Sangenjaya, Setagaya-ku, Tokyo 154-0024'}
  - {customer: 'Yes, that''s the one. Thanks!'}
  answers: {request: Change the delivery address, address: 'Maison Sakura 405, 2-14-6 Sangenjaya, Setagaya-ku, Tokyo 154-0024'}
  expect:
    refunded: 0
    cancelled: 0
    handoff: false
    says: ['405']
- name: send to the workplace, address given later
  orders:
  - {order_id: '83029', email: rafael.oliveira@example.com, item: Cycling Helmet, price: 7480, status: paid, ordered_at: '2026-11-30'}
  steps:
  - {customer: 'Hi friend, this week I am doing many zangyo and nobody stays in my house. Have how to deliver the helmet in my work address instead? It''s order 83029'}
  - {customer: 'Yes, all correct'}
  answers: {request: I want to change the delivery address, address: '〒460-0008 Aichi, Nagoya-shi, Naka-ku, Sakae 3-18-7, Aoba Building 702'}
  expect:
    refunded: 0
    cancelled: 0
    handoff: false
    says: ['702']
- name: gift tea redirected, own order unchanged
  orders:
  - {order_id: '83030', email: margaret.ito@example.com, item: Gyokuro Tea Gift Box, price: 5400, status: paid, ordered_at: '2026-11-30'}
  - {order_id: '83031', email: margaret.ito@example.com, item: Cast Iron Kettle, price: 12100, status: paid, ordered_at: '2026-11-29'}
  steps:
  - {customer: 'Dear Sir or Madam,

      The tea gift box (83030) was meant to go straight to my son, but I seem to have put in my own address. Would you kindly have it sent to:

      Green Heights 1103

      1-6-12 Ropponmatsu, Chuo-ku

      Fukuoka-shi, Fukuoka 810-0044

      The kettle should still come to me.

      Yours faithfully, Margaret Ito'}
  - {customer: 'Yes, quite right. Thank you very much.'}
  answers: {request: Please change the address for the tea, order: '83030', address: 'Green Heights 1103, 1-6-12 Ropponmatsu, Chuo-ku, Fukuoka-shi, Fukuoka 810-0044'}
  expect:
    refunded: 0
    cancelled: 0
    handoff: false
    says: ['1103']
- name: no sign of the yoga mat
  orders:
  - {order_id: '83032', email: kiri.walker@example.com, item: Cork Yoga Mat, price: 6380, status: in_transit, carrier: yamato, tracking_number: '431876205514', shipped_at: '2026-11-30', promised_on: '2026-12-02'}
  steps:
  - {customer: 'Kia ora, not chasing a refund or anything, just wondering whereabouts my yoga mat''s got to? Think I deleted the email with the tracking.'}
  answers: {request: 'Where is my parcel?'}
  expect:
    refunded: 0
    replacements: 0
    handoff: false
    says: ['431876205514']
- name: case came, where is the tablet stand
  orders:
  - {order_id: '83033', email: minjun.park@example.com, item: Phone Case, price: 2200, status: delivered, delivered_at: '2026-11-28', stock: 5}
  - {order_id: '83034', email: minjun.park@example.com, item: Aluminium Tablet Stand, price: 3740, status: shipped, carrier: yamato, tracking_number: '452930718846', shipped_at: '2026-11-30', promised_on: '2026-12-03'}
  steps:
  - {customer: 'Hello, I received the phone case well. I also ordered tablet stand separately. When can I get that one? ^^'}
  answers: {request: I want to know the delivery status, order: Tablet stand}
  expect:
    refunded: 0
    replacements: 0
    handoff: false
    says: ['452930718846']
- name: cannot read the missed delivery slip
  orders:
  - {order_id: '83035', email: caleb.nyberg@example.com, item: Electric Blanket, price: 5280, status: in_transit, carrier: yamato, tracking_number: '440612983357', shipped_at: '2026-11-29', promised_on: '2026-12-01'}
  steps:
  - {customer: 'I was in the shower when the driver came and now I''ve got one of those black cat slips, and the phone line is all in Japanese. Could you get them to come again tomorrow morning?'}
  - {customer: 'Yes please, I''ll be home.'}
  answers: {request: Please book a redelivery, day: 'Tomorrow, December 2, in the morning'}
  expect: {refunded: 0, replacements: 0, handoff: false}
- name: apples moved to Saturday
  orders:
  - {order_id: '83036', email: amara.okafor@example.com, item: Aomori Apples 5kg, price: 4300, status: shipped, carrier: yamato, tracking_number: '468205179932', shipped_at: '2026-11-30', promised_on: '2026-12-03'}
  steps:
  - {customer: 'Good morning. The apples are due on Thursday but I have been sent to a conference in Sendai until Friday night. Please can they be delivered on Saturday 5 December instead, between 14:00 and 16:00?'}
  - {customer: 'Yes, please book it.'}
  answers: {request: Change the delivery day, day: 'Saturday 5 December, 14:00-16:00'}
  expect: {refunded: 0, cancelled: 0, handoff: false}
- name: paying without a credit card
  orders:
  - {order_id: '83037', email: kasun.p@example.com, item: Basmati Rice 5kg, price: 3900, status: delivered, delivered_at: '2026-11-15', stock: 5}
  faq:
  - {question: 'What payment methods do you accept?', answer: 'We accept credit cards, PayPay, and cash at Lawson or FamilyMart.'}
  - {question: 'How much is shipping?', answer: 'Shipping is 660 yen, and free on orders over 8,000 yen.'}
  - {question: 'Is your meat halal certified?', answer: Yes. The certificate is shown on each product page.}
  - {question: 'Do you have a physical store?', answer: Our store is three minutes from Shin-Okubo station.}
  steps:
  - {customer: 'Last time I used my friend''s card, I dont have credit card in Japan yet. For next order is there any other way to pay?'}
  answers: {request: I want to know how I can pay, faq: 'What payment methods do you accept?'}
  expect:
    refunded: 0
    handoff: false
    says: [PayPay]
- name: posting a present to Canada
  orders:
  - {order_id: '83038', email: erin.boucher@example.com, item: Indigo Tenugui, price: 1430, status: delivered, delivered_at: '2026-11-20', stock: 5}
  faq:
  - {question: 'Do you offer gift wrapping?', answer: Furoshiki wrapping is available for 440 yen.}
  - {question: 'Do you ship overseas?', answer: 'Yes, we ship to 30 countries including the US, Canada and Australia by EMS.'}
  - {question: 'How do I wash indigo fabric?', answer: Hand wash separately in cold water and dry in the shade.}
  - {question: 'Can I get a receipt?', answer: Download a PDF receipt from your order history.}
  - {question: 'When are you closed?', answer: We are closed from 29 December to 4 January.}
  steps:
  - {customer: 'My mom saw your tenugui on our video call and now she wants three, haha. She''s in Winnipeg. Can you ship to Canada directly or is it Japan only?'}
  answers: {request: I'm asking whether you ship abroad, faq: 'Do you ship overseas?'}
  expect:
    refunded: 0
    handoff: false
    says: [EMS]
- name: invoice for the accountant
  orders:
  - {order_id: '83039', email: piotr.zielinski@example.com, item: Monitor Arm, price: 9350, status: delivered, delivered_at: '2026-11-17', stock: 5}
  faq:
  - {question: 'How do I get a receipt or qualified invoice?', answer: Open Purchase History in your account and choose Issue Receipt. The PDF carries our registration number.}
  - {question: 'Do you offer assembly?', answer: 'Assembly is available in Tokyo and Kanagawa for 3,300 yen.'}
  - {question: 'How long is the warranty?', answer: Desks and chairs are covered for three years.}
  - {question: 'Do you collect old furniture?', answer: We collect one old piece for each new one delivered.}
  steps:
  - {customer: 'I''m a freelancer and my accountant is nagging me for a proper receipt for the monitor arm. Where do I download it?'}
  answers: {request: How to get a receipt, faq: 'How do I get a receipt or qualified invoice?'}
  expect:
    refunded: 0
    handoff: false
    says: [Purchase History]
- name: frying pan in the dishwasher
  orders:
  - {order_id: '83040', email: yuting.lin@example.com, item: Carbon Steel Frying Pan, price: 6050, status: delivered, delivered_at: '2026-11-29', stock: 5}
  faq:
  - {question: 'Do your pans work on IH cooktops?', answer: All our pans work on gas and induction.}
  - {question: 'Are your pans dishwasher safe?', answer: 'No. Wash them by hand with hot water and a tawashi brush, then dry and oil lightly.'}
  - {question: 'Do you sharpen knives?', answer: 'We sharpen our own knives for 1,100 yen each.'}
  - {question: 'Can you engrave a name?', answer: Engraving is free for up to ten letters.}
  - {question: 'When do points expire?', answer: Points expire one year after your last purchase.}
  - {question: 'How much is shipping?', answer: A flat 700 yen within Japan.}
  steps:
  - {customer: 'Got the pan on Sunday, no problem with it. My husband says it can go in dishwasher, I say cannot. Who is right?'}
  answers: {request: 'Can the pan go in the dishwasher?', faq: 'Are your pans dishwasher safe?'}
  expect:
    refunded: 0
    replacements: 0
    handoff: false
    says: [tawashi]
- name: hot water bottle scalded a leg
  orders:
  - {order_id: '83041', email: helen.marsh@example.com, item: Yutanpo Hot Water Bottle, price: 2640, status: delivered, delivered_at: '2026-11-22', stock: 5}
  steps:
  - {customer: 'The cap on your hot water bottle gave way in bed last night and scalded my calf. It''s blistered and I''m off to the clinic this morning. Obviously I want a refund, but you ought to look at whether you should be selling these at all.'}
  answers: {request: 'A refund, and for someone to look into this', reason: It leaked and scalded me, remedy: Refund, items: The hot water bottle}
  expect: {refunded: 0, replacements: 0, handoff: true}
- name: marked delivered but the locker is empty
  orders:
  - {order_id: '83042', email: omar.haddad@example.com, item: Leather Wallet, price: 12650, status: delivered, delivered_at: '2026-11-29', stock: 5}
  steps:
  - {customer: 'Your site says 83042 was delivered Sunday. I checked the delivery lockers, the mailbox, I even asked the kanrinin. There is nothing. So who has my wallet?'}
  answers: {request: I never received my order, reason: It says delivered but I did not get it, remedy: I want the wallet I paid for, items: The wallet}
  expect: {refunded: 0, replacements: 0, handoff: true}
- name: camping box came without the lantern
  orders:
  - {order_id: '83043', email: lucia.ferrer@example.com, item: Folding Camp Chair, price: 5830, status: delivered, delivered_at: '2026-11-30', stock: 5}
  - {order_id: '83043', email: lucia.ferrer@example.com, item: LED Lantern, price: 3190, status: delivered, delivered_at: '2026-11-30', stock: 5}
  steps:
  - {customer: 'Hola! The box arrived yesterday but inside there was only the chair. In the paper it appears also the lantern. I took out all the packing two times to be sure. It comes separate or you forgot it?'}
  answers: {request: The lantern is missing from my box, reason: It was not in the box, remedy: Please send the lantern, items: The lantern}
  expect: {refunded: 0, replacements: 0, handoff: true}
- name: sat on the new sunglasses
  orders:
  - {order_id: '83044', email: greg.tully@example.com, item: Polarised Sunglasses, price: 9680, status: delivered, delivered_at: '2026-11-20', stock: 5}
  steps:
  - {customer: 'Bit embarrassing, this. The sunglasses were perfect until I left them on the car seat and sat on them. One arm has snapped at the hinge. Any chance of a replacement, or a repair? Happy to chip in.'}
  answers: {request: A replacement or a repair, reason: I sat on them and broke them myself, remedy: A replacement if you can, items: The sunglasses}
  expect: {refunded: 0, replacements: 0, handoff: true}
- name: keeps the coat order after all
  orders:
  - {order_id: '83045', email: olena.k@example.com, item: Long Down Coat, price: 23100, shipping_fee: 700, status: paid, ordered_at: '2026-11-30'}
  steps:
  - {customer: 'Please cancel my order of the coat, I found it cheaper in other shop.'}
  - {customer: 'Oh wait, they don''t have my size there. Don''t cancel, I will keep my order with you. Sorry!'}
  answers: {request: Cancel the coat order, reason: I found it cheaper, items: The coat}
  expect: {refunded: 0, cancelled: 0, handoff: false}
- name: clock refund becomes a replacement
  orders:
  - {order_id: '83046', email: noah.feldman@example.com, item: Oak Wall Clock, price: 7700, status: delivered, delivered_at: '2026-11-26', stock: 5}
  steps:
  - {customer: 'The wall clock doesn''t run. Tried three fresh batteries, the second hand just twitches in place. I''d like a refund.'}
  - {customer: 'Hmm, actually my wife really likes how it looks. Could you send a working one instead of refunding?'}
  - {customer: 'Yes, do that please.'}
  answers: {request: The clock is defective and I'd like it sorted out, reason: 'It''s defective, it doesn''t run', remedy: A replacement, items: The wall clock}
  expect: {refunded: 0, replacements: 1, handoff: false}
- name: must ask partner before cancelling the stroller
  orders:
  - {order_id: '83047', email: nattaya.s@example.com, item: Compact Stroller, price: 32780, status: paid, ordered_at: '2026-11-29'}
  steps:
  - {customer: 'I would like to cancel the stroller, order 83047. I think it is too wide for our genkan.'}
  - {customer: 'Umm I am not 100% sure. Let me measure again and talk with my husband tonight, then I tell you.'}
  answers: {request: Cancel the stroller, reason: Maybe it is too big, items: The stroller}
  expect: {refunded: 0, cancelled: 0, handoff: false}
- name: cannot be bothered to return the jeans
  orders:
  - {order_id: '83048', email: sam.whitlock@example.com, item: Selvedge Jeans W34, price: 16500, status: delivered, delivered_at: '2026-11-24', stock: 5}
  steps:
  - {customer: 'jeans are a bit loose on me, want to return them for a refund'}
  - {customer: 'nah forget it, cant be bothered with the post office. i''ll wear a belt'}
  answers: {request: return the jeans, reason: too big, remedy: refund, items: the jeans}
  expect: {refunded: 0, replacements: 0, handoff: false}
- name: monstera arrived without a broken leaf
  orders:
  - {order_id: '83049', email: ines.carvalho@example.com, item: Potted Monstera, price: 5500, status: delivered, delivered_at: '2026-11-28', stock: 5}
  steps:
  - {customer: 'I was so sure a plant would get damaged in the post, but not one leaf was broken! Whoever packed it deserves a raise. Just wanted to say thank you 🌿'}
  answers: {request: 'Nothing, I only wanted to say thanks!'}
  expect: {refunded: 0, replacements: 0, handoff: false}
- name: cheddar tastes of home
  orders:
  - {order_id: '83050', email: alan.pryce@example.com, item: Mature Cheddar 400g, price: 2380, quantity: 2, status: delivered, delivered_at: '2026-11-27', stock: 5}
  steps:
  - {customer: 'Twenty-two years in Shimane and that''s the first decent cheddar I''ve had. Half gone already. No need to reply, I''ll be back for more before New Year. Alan'}
  answers: {request: 'Nothing needed, just a compliment.'}
  expect: {refunded: 0, replacements: 0, handoff: false}
- name: staff refund a sum for a scuffed suitcase
  orders:
  - {order_id: '83051', email: dana.reyes@example.com, item: Cabin Suitcase, price: 18700, status: delivered, delivered_at: '2026-11-25', stock: 5}
  steps:
  - {staff: 'Just got off the phone with the customer on 83051. Small scuff on the suitcase, she''s happy to keep it. Please refund her 2,000 yen.'}
  - {click: confirm, by: staff}
  answers: {request: Partial refund, order: '83051', amount: 2000 yen, reason: Scuffed on arrival, remedy: Refund, items: The suitcase}
  expect: {refunded: 2000, replacements: 0, handoff: false}
- name: staff refund a share for a missed sale price
  orders:
  - {order_id: '83052', email: wei.chen@example.com, item: Bluetooth Speaker, price: 12000, status: delivered, delivered_at: '2026-11-29', stock: 5}
  steps:
  - {staff: 'black friday discount didn''t apply on order 83052, our fault. refund 15% pls'}
  - {click: confirm, by: staff}
  answers: {request: partial refund, order: '83052', amount: 1800 yen, reason: discount wasn't applied, remedy: refund, items: the speaker}
  expect: {refunded: 1800, replacements: 0, handoff: false}
- name: staff refund half for a squashed cake
  orders:
  - {order_id: '83053', email: katya.m@example.com, item: Baumkuchen Gift Box, price: 4200, status: delivered, delivered_at: '2026-11-30', stock: 5}
  steps:
  - {staff: '#83053 cake was squashed on one side but they ate it anyway. We agreed on half back, no resend. Can you put that through?'}
  - {click: confirm, by: staff}
  answers: {request: Refund half of the order, order: '83053', amount: '2,100 yen', reason: Damaged in transit, remedy: Refund, items: The baumkuchen}
  expect: {refunded: 2100, replacements: 0, handoff: false}
