(* From proofs about data to statements as a person would write them.

   A formula is a term with its spelling, and with derivatives that mean limits. [read] gives the
   written statement, and [lowered] the term that the rules know. *)

From Coq Require Import Lia Lra FunctionalExtensionality.
From LearningTheorems Require Export Derivatives Rules.

Inductive formula :=
| Index (n : nat)
| Call (f : head) (args : list formula)
| Over (kind : binder) (body lower upper : formula)
| Opposite (a : formula)
| Raised (a : formula) (k : nat)
| Slope (body point : formula) (expansion : term).

Inductive sentence :=
| Says (r : sign) (a b : formula)
| Or (p q : sentence)
| Each (body : sentence) (lower upper : option formula).

Fixpoint read v (s : indices) f : R :=
  match f with
  | Index n => s n
  | Call f args => meaning v f (map (read v s) args)
  | Over kind body lower upper =>
    big kind (fun i => read v (push (IZR i) s) body) (read v s lower) (read v s upper)
  | Opposite a => - read v s a
  | Raised a k => read v s a ^ k
  | Slope body point _ => derivative (fun x => read v (push x s) body) (read v s point)
  end.

Fixpoint lowered f : term :=
  match f with
  | Index n => Bound n
  | Call f args => App f (map lowered args)
  | Over kind body lower upper => Big kind (lowered body) (lowered lower) (lowered upper)
  | Opposite a => neg (lowered a)
  | Raised a k => binary Pow (lowered a) (int (Z.of_nat k))
  | Slope _ _ expansion => expansion
  end.

(* What makes the two agree. Without a derivative, nothing. *)
Fixpoint needs f : need :=
  match f with
  | Index _ => Free
  | Call _ args => fold_right (fun a => Both (needs a)) Free args
  | Over _ body lower upper =>
    Both (Both (needs lower) (needs upper)) (Every (needs body) (lowered lower) (lowered upper))
  | Opposite a | Raised a _ => needs a
  | Slope body point expansion =>
    let there := push (lowered point) Bound in
    provided (vanishes (normal (sub (fill there (slope 0 (lowered body))) expansion)))
      (Both (needs point)
         (fill_need there (Both (smooth 0 (lowered body)) (steady 0 (needs body)))))
  end.

Theorem read_lowered v : forall f s, met v s (needs f) -> read v s f = eval v s (lowered f).
Proof.
  fix IH 1. intros [n|f args|kind body lower upper|a|a k|body point expansion] s.
  all: cbn [needs read lowered].
  - easy.
  - intros all. simpl. f_equal. induction args as [|a args rest]; [easy|].
    destruct all. simpl. f_equal; auto.
  - intros [[->%IH ->%IH] each]. destruct kind; apply over_same_within; auto.
  - intros ->%IH. simpl. ring.
  - intros ->%IH. simpl. now rewrite power_integer, pow_powerRZ.
  - intros [agrees [->%IH there%met_fill_need]]%met_provided. rewrite eval_pushed in there.
    destruct there as [slopes%slope_sound nearby%steady_sound].
    apply derivative_is. eapply slope_near; [exact slopes| |].
    + eapply near_weaker; [exact nearby|]. intros x inner%IH. rewrite <- inner.
      f_equal. extensionality m. now destruct m.
    + apply (vanishes_equal v s) in agrees as <-. now rewrite eval_fill, eval_pushed.
Qed.

Fixpoint reads v s p : Prop :=
  match p with
  | Says r a b => relates r (read v s a) (read v s b)
  | Or p q => reads v s p \/ reads v s q
  | Each body lower upper =>
    forall i : Z,
      within (option_map (read v s) lower) (option_map (read v s) upper) i
        (reads v (push (IZR i) s) body)
  end.

Fixpoint proposed p :=
  match p with
  | Says r a b => Relation r (lowered a) (lowered b)
  | Or p q => Either (proposed p) (proposed q)
  | Each body lower upper =>
    ForAll (proposed body) (option_map lowered lower) (option_map lowered upper)
  end.

Fixpoint faithful known p :=
  let limit f := match f with Some f => shown known (needs f) | None => true end in
  match p with
  | Says _ a b => shown known (needs a) && shown known (needs b)
  | Or p q => faithful known p && faithful known q
  | Each body lower upper =>
    limit lower && limit upper
    && faithful (under known (option_map lowered lower) (option_map lowered upper)) body
  end.

Lemma faithful_sound v p : forall s known,
  integral s -> reliable v s known -> faithful known p = true ->
  (reads v s p <-> says v s (proposed p)).
Proof.
  induction p as [r a b|p IHp q IHq|body IH lower upper]; intros s known indices facts.
  all: simpl; rewrite !andb_true_iff.
  - intros []. now rewrite !read_lowered by eauto using shown_sound.
  - intros []. now rewrite IHp, IHq by eauto.
  - intros [[low up] inner].
    assert (same : forall i : Z,
      within (option_map (eval v s) (option_map lowered lower))
        (option_map (eval v s) (option_map lowered upper)) i
        (reads v (push (IZR i) s) body <-> says v (push (IZR i) s) (proposed body))).
    { intros i. destruct lower, upper; simpl; intros; (eapply IH; [auto| |exact inner]);
        intros p all%facts; now apply all. }
    split; intros all i; generalize (same i) (all i); destruct lower, upper; simpl;
      rewrite ?read_lowered by eauto using shown_sound; tauto.
Qed.

Definition among facts p := member p facts.

Lemma faithful_among v facts p :
  Forall (holds v) facts -> faithful (among facts) p = true ->
  (reads v outside p <-> holds v (proposed p)).
Proof.
  rewrite Forall_forall. intros all. apply faithful_sound; [easy|]. now intros q ?%member_in%all.
Qed.

Fixpoint conjunction (ps : list Prop) :=
  match ps with [] => True | [p] => p | p :: ps => p /\ conjunction ps end.

Definition statement v premises goals : Prop :=
  fold_right (fun p (rest : Prop) => reads v outside p -> rest)
    (conjunction (map (reads v outside) goals)) premises.

(* A law, such as the kernel's on the square of a real, as a first step. *)

Lemma law_sound premises goal :
  (forall v, statement v premises [goal]) ->
  sound (forallb (faithful (among [])) (goal :: premises)) (map proposed premises) (proposed goal).
Proof.
  intros law [plain others]%andb_prop v given.
  apply (faithful_among v []); auto. specialize (law v).
  induction premises as [|p ps IH]; [easy|]. apply andb_prop in others as [].
  apply Forall_cons_iff in given as []. apply IH; auto. apply law, (faithful_among v []); auto.
Qed.
Definition law premises goal proof := Checked (law_sound premises goal proof).

(* The last step. A premise with a derivative in it is of use once its conditions are known. *)

Definition results given proofs :=
  map conclusion (filter (fun t => accepted t && forallb (among given) (hypotheses t)) proofs).

Fixpoint established given premises goals proofs :=
  match premises with
  | [] =>
    let facts := results given proofs ++ given in
    forallb (fun goal => among facts (proposed goal) && faithful (among facts) goal) goals
  | p :: rest =>
    established (if faithful (among given) p then proposed p :: given else given) rest goals proofs
  end.

Theorem establish premises goals proofs :
  established [] premises goals proofs = true -> forall v, statement v premises goals.
Proof.
  intros checks v. revert checks. generalize (Forall_nil (holds v)). generalize (@nil proposition).
  induction premises as [|p ps IH]; intros given all checks.
  - assert (facts : Forall (holds v) (results given proofs ++ given)).
    { apply Forall_app. split; [|easy]. apply Forall_map, Forall_forall.
      intros t [_ [? declared]%andb_prop]%filter_In. apply justified, Forall_forall; [easy|].
      rewrite forallb_forall in declared. rewrite Forall_forall in all.
      now intros q ?%declared%member_in%all. }
    induction goals as [|goal goals IH]; [easy|].
    apply andb_prop in checks as [[found%member_in plain]%andb_prop rest%IH].
    assert (reads v outside goal).
    { apply (faithful_among v _ _ facts plain). revert found. now apply Forall_forall. }
    now destruct goals.
  - intros premise. cbn [established] in checks. revert checks. apply IH.
    destruct (faithful _ p) eqn:plain; [|easy]. constructor; [|easy].
    now apply (faithful_among v given).
Qed.

(* The machine that runs the checks is part of Coq's kernel. It runs them at Qed. *)
Ltac replay proofs := apply (establish _ _ proofs); vm_cast_no_check (eq_refl true).

(* When Coq compares a statement as data with its written form, it should unfold the data. *)
Strategy expand
  [statement fold_right map option_map conjunction reads relates within read meaning big rational
   push real_of integer_of nth].
Strategy opaque
  [Sum Product derivative power whole step delta factorial binomial digit IZR pow Rabs Rmin Rmax
   sqrt exp ln].
