(* The kernel's rules of inference, each proved sound.

   A rule is a function that checks its side conditions and computes its result. The result comes
   with a proof that it follows from its hypotheses, provided that all the checks so far passed.
   So running an exported proof to [accepted = true] proves its statement. *)

From Coq Require Import Lia Lra FunctionalExtensionality.
From LearningTheorems Require Export Propositions.

Definition sound (checks : bool) hypotheses p := checks = true -> follows hypotheses p.

Record theorem := Checked {
  accepted : bool;
  hypotheses : list proposition;
  conclusion : proposition;
  justified : sound accepted hypotheses conclusion
}.
Arguments Checked {_ _ _}.

Ltac unpack :=
  unfold sound, follows; intros;
  repeat match goal with
  | H : _ && _ = true |- _ => apply andb_prop in H as [? ?]
  | H : alike _ _ = true |- _ => apply alike_equal in H
  | H : Forall _ (union _ _) |- _ => apply all_union in H as [? ?]
  end.

Lemma refused_sound : sound false [] (Relation Equal (int 0) (int 0)).
Proof. easy. Qed.
Definition refused := Checked refused_sound.

(* Logic *)

Lemma assume_sound p : sound true [p] p.
Proof. unpack. now eapply Forall_inv; eauto. Qed.
Definition assume p := Checked (assume_sound p).

Lemma cut_sound t lemma :
  sound (accepted t && accepted lemma)
    (union (without [conclusion lemma] (hypotheses t)) (hypotheses lemma)) (conclusion t).
Proof.
  unpack. apply justified; [easy|]. eapply all_without; [eassumption|].
  repeat constructor. now apply justified.
Qed.
Definition cut t lemma := Checked (cut_sound t lemma).

Lemma instantiate_sound t r :
  sound (accepted t) (map (replace_in r) (hypotheses t)) (replace_in r (conclusion t)).
Proof.
  intros ? v given. apply says_replace_in, justified; auto. rewrite Forall_map in given.
  revert given. apply Forall_impl. intros p. now apply says_replace_in.
Qed.
Definition instantiate t r := Checked (instantiate_sound t r).

Lemma cases_sound r a b so otherwise :
  sound (accepted so && accepted otherwise && alike (conclusion so) (conclusion otherwise))
    (union (without [Relation r a b] (hypotheses so))
       (without [Relation (opposite r) a b] (hypotheses otherwise)))
    (conclusion so).
Proof.
  unpack. assert (holds v (Relation r a b) \/ holds v (Relation (opposite r) a b)) as [?|?].
  - unfold holds. destruct r; simpl; lra.
  - apply justified; eauto using all_without.
  - replace (conclusion so) with (conclusion otherwise). apply justified; eauto using all_without.
Qed.
Definition cases split so otherwise :=
  match split with Relation r a b => Checked (cases_sound r a b so otherwise) | _ => refused end.

Definition deny p q :=
  match p with Relation r a b => alike (Relation (opposite r) a b) q | _ => false end.

Lemma contradiction_sound goal fact denial :
  sound (accepted fact && accepted denial && deny (conclusion fact) (conclusion denial))
    (union (hypotheses fact) (hypotheses denial)) goal.
Proof.
  intros [[so not]%andb_prop clash]%andb_prop v [first second]%all_union. exfalso.
  apply justified in first, second; auto. destruct (conclusion fact) as [r a b| |]; try easy.
  apply alike_equal in clash. rewrite <- clash in second. unfold holds in *.
  destruct r; simpl in *; lra.
Qed.
Definition contradiction goal fact denial := Checked (contradiction_sound goal fact denial).

Lemma either_sound p q fact :
  sound (accepted fact && member (conclusion fact) [p; q]) (hypotheses fact) (Either p q).
Proof.
  intros [? [->|[->|[]]]%member_in]%andb_prop v ?; [left|right]; now apply justified.
Qed.
Definition either goal fact :=
  match goal with Either p q => Checked (either_sound p q fact) | _ => refused end.

(* Congruence *)

Inductive equations := NoMore | Where (placeholder : term) (fact : theorem) (rest : equations).

Fixpoint sides (left : bool) es :=
  match es with
  | NoMore => Nothing
  | Where x fact rest =>
    match conclusion fact with
    | Relation _ a b => Put x (if left then a else b) (sides left rest)
    | _ => Nothing
    end
  end.

Fixpoint all_equal es :=
  match es with
  | NoMore => true
  | Where x fact rest =>
    match x, conclusion fact with
    | App _ [], Relation Equal _ _ => accepted fact && all_equal rest
    | _, _ => false
    end
  end.

Fixpoint given_by es :=
  match es with NoMore => [] | Where _ fact rest => union (hypotheses fact) (given_by rest) end.

Lemma congruence_sound template es :
  sound (all_equal es) (given_by es)
    (Relation Equal (replace (sides true es) template) (replace (sides false es) template)).
Proof.
  intros equal v given. unfold holds. simpl. rewrite !eval_replace by auto. f_equal.
  assert (agree : forall f (args : list R),
    option_map (eval v (listed args)) (replacement (sides true es) f (length args))
    = option_map (eval v (listed args)) (replacement (sides false es) f (length args))).
  { intros f args. induction es as [|[|g []|] fact rest IH]; try easy. simpl in *.
    apply all_union in given as [given ?]. pose proof (justified fact) as fact_holds.
    destruct (conclusion fact) as [[] a b| |]; try easy. apply andb_prop in equal as [? ?].
    simpl. destruct (compare_heads f g); auto. destruct args; simpl; auto.
    replace (listed []) with outside by (extensionality n; now destruct n).
    f_equal. now apply fact_holds. }
  unfold replaced. f_equal; extensionality name; extensionality args;
    [generalize (agree (Real name) args)|generalize (agree (Integer name) args)];
    destruct (replacement (sides true es) _ _), (replacement (sides false es) _ _);
    simpl; congruence.
Qed.
Definition congruence template es := Checked (congruence_sound template es).

(* Quantifiers *)

Lemma specialise_sound t value p a b :
  conclusion t = ForAll p a b ->
  sound (accepted t && is_integer value) (union (in_range value a b) (hypotheses t))
    (at_index value p).
Proof.
  intros shape [? whole]%andb_prop v [range all]%all_union. apply justified in all; [|easy].
  rewrite shape in all. destruct (is_integer_sound v _ _ integral_outside whole) as [k equal].
  apply holds_at. revert range. apply within_range. rewrite equal. apply all.
Qed.
Definition specialise t value :=
  match conclusion t as c return conclusion t = c -> theorem with
  | ForAll p a b => fun shape => Checked (specialise_sound t value p a b shape)
  | _ => fun _ => refused
  end eq_refl.

Definition variable name := App (Integer name) [].

Lemma eval_variable name k v s : eval (setting name k v) s (variable name) = k.
Proof. simpl. now rewrite Pos.eqb_refl. Qed.

Lemma generalise_sound p a b name t :
  let k := variable name in
  let rest := without (in_range k a b) (hypotheses t) in
  sound (accepted t && alike (at_index k p) (conclusion t)
         && silent_on name (ForAll p a b) && forallb (silent_on name) rest)
    rest (ForAll p a b).
Proof.
  intros k rest [[[? body%alike_equal]%andb_prop silent]%andb_prop ?]%andb_prop v ? i.
  assert (there := within_range (setting name i v) k a b (holds (setting name i v) (conclusion t))).
  simpl in silent. apply andb_prop in silent as [[? ?]%andb_prop ?].
  apply proj2 in there. lapply there; [clear there|].
  - rewrite <- body. destruct a, b; cbn [option_map within]; rewrite holds_at; unfold k;
      now rewrite ?eval_variable, ?eval_setting, says_setting.
  - intros. apply justified; [easy|]. eapply all_without; [|eassumption]. now apply all_setting.
Qed.
Definition generalise goal k t :=
  match goal, k with
  | ForAll p a b, App (Integer name) _ => Checked (generalise_sound p a b name t)
  | _, _ => refused
  end.

Lemma induction_sound p a b name base step :
  let k := variable name in
  let next := add k (int 1) in
  let rest :=
    union (without (bounded AtMost a b) (hypotheses base))
      (without (Relation AtLeast k a :: at_index k p :: bounded AtMost next b) (hypotheses step)) in
  sound (accepted base && accepted step && is_integer a
         && alike (at_index a p) (conclusion base) && alike (at_index next p) (conclusion step)
         && silent_on name (ForAll p (Some a) b) && forallb (silent_on name) rest)
    rest (ForAll p (Some a) b).
Proof.
  intros k next rest checks v given. cbn [silent_on limit_avoids] in checks.
  rewrite !andb_true_iff in checks.
  destruct checks as ((((((? & ?) & whole) & first%alike_equal) & later%alike_equal)
                      & ((? & ?) & ?)) & silent).
  apply (is_integer_sound v _ outside) in whole as [start whole]; [|easy].
  set (P (i : Z) := within None (option_map (eval v outside) b) i
                      (says v (push (IZR i) outside) p)).
  enough (all : forall i, (start <= i)%Z -> P i).
  { intros i. specialize (all i). unfold P in all.
    destruct b; simpl in *; rewrite whole; intuition auto using le_IZR, Rge_le. }
  apply Z.le_ind; [now intros x y ->| |]; unfold P.
  - rewrite <- whole. apply (within_range v a None b). intros range. apply holds_at.
    apply all_union in given as [? _]. rewrite first. apply justified; eauto using all_without.
  - intros i above%IZR_le IH. apply (all_setting name i), all_union in given as [_ given]; [|easy].
    assert (there : Forall (holds (setting name i v))
                      (Relation AtLeast k a :: at_index k p :: bounded AtMost next b) ->
                    holds (setting name i v) (at_index next p)).
    { intros. rewrite later. apply justified; eauto using all_without. }
    revert there IH. rewrite succ_IZR.
    destruct b; cbn [bounded option_map within]; rewrite !Forall_cons_iff, !holds_at; unfold holds;
      cbn [says relates next add binary eval map meaning]; unfold k;
      rewrite !eval_variable, !says_setting, !eval_setting, whole by easy; simpl;
      intros there IH; intros; apply there; repeat split; auto; try apply IH; lra.
Qed.
Definition induction goal k base step :=
  match goal, k with
  | ForAll p (Some a) b, App (Integer name) _ => Checked (induction_sound p a b name base step)
  | _, _ => refused
  end.

(* The main rule *)

Definition gap r a b := match r with Below | AtMost => sub b a | _ => sub a b end.

(* What is known of a gap, or of a weighted sum of gaps. *)
Inductive strength := Zero | Positive | Nonnegative | Unknown.

Definition has k x :=
  match k with Zero => x = 0 | Positive => x > 0 | Nonnegative => x >= 0 | Unknown => True end.

Definition of_sign r :=
  match r with
  | Equal => Zero | Unequal => Unknown | Below | Above => Positive | AtMost | AtLeast => Nonnegative
  end.

Definition of_weight t :=
  match t with
  | App (Number (Z0 # _)) _ => Zero
  | App (Number (Zpos _ # _)) _ => Positive
  | _ => Unknown
  end.

Definition of_product j k :=
  match j, k with _, Zero | Zero, _ => Zero | Positive, k => k | _, _ => Unknown end.

Definition of_sum j k :=
  match j, k with
  | Unknown, _ | _, Unknown => Unknown
  | Positive, _ | _, Positive => Positive
  | Zero, Zero => Zero
  | _, _ => Nonnegative
  end.

Definition shows k r :=
  match k, r with
  | Zero, Equal | Positive, (Below | Above) => true
  | (Zero | Positive | Nonnegative), (AtMost | AtLeast) => true
  | _, _ => false
  end.

Record weighted_sum := Weighted {
  known : strength;
  given : list proposition;
  sum : term;
  known_sound : forall v, Forall (holds v) given -> has known (eval v outside sum)
}.
Arguments Weighted {_ _ _}.

Lemma of_weight_sound v t : has (of_weight t) (eval v outside t).
Proof.
  destruct t as [|[[[] d]| | |]|]; try easy; cbn [eval meaning].
  all: rewrite rational_Q2R; unfold Q2R; simpl.
  - ring.
  - apply Rdiv_lt_0_compat; now apply IZR_lt.
Qed.

Definition slack t := Weighted (fun v (_ : Forall (holds v) []) => of_weight_sound v t).

Definition strength_of t :=
  match accepted t, conclusion t with true, Relation r _ _ => of_sign r | _, _ => Unknown end.
Definition gap_of t := match conclusion t with Relation r a b => gap r a b | _ => int 0 end.

Lemma part_sound weight t rest v :
  Forall (holds v) (union (hypotheses t) (given rest)) ->
  has (of_sum (of_product (of_weight weight) (strength_of t)) (known rest))
    (eval v outside (add (mul weight (gap_of t)) (sum rest))).
Proof.
  intros [fact others%known_sound]%all_union. pose proof (of_weight_sound v weight).
  assert (has (strength_of t) (eval v outside (gap_of t))).
  { unfold strength_of, gap_of. pose proof (justified t) as so.
    destruct (accepted t), (conclusion t) as [r a b| |]; try easy.
    generalize (so eq_refl v fact). unfold holds. destruct r; simpl; auto; lra. }
  destruct (of_weight weight), (strength_of t), (known rest); simpl in *; auto; nra.
Qed.
Definition part weight t rest := Weighted (part_sound weight t rest).

(* Denominators that are known not to be 0, each with the way to its normal form. *)
Inductive denominators := Cleared | Clear (fact : theorem) (c : conversion) (rest : denominators).

Fixpoint cancels ds (p : polynomial) :=
  match ds with
  | Cleared => vanishes p
  | Clear fact c rest =>
    match accepted fact, conclusion fact with
    | true, Relation Unequal q (App (Number (0 # 1)) _) =>
      cancels rest (cleared (unary Inv (of_polynomial (normal q))) (normal (convert c q)) p)
    | _, _ => false
    end
  end.

Fixpoint needed_by ds ps :=
  match ds with
  | Cleared => ps
  | Clear fact _ rest => union (hypotheses fact) (needed_by rest ps)
  end.

Lemma cancels_sound v ps ds : forall p,
  cancels ds p = true -> Forall (holds v) (needed_by ds ps) ->
  value v outside p = 0 /\ Forall (holds v) ps.
Proof.
  induction ds as [|fact c rest IH]; intros p; [now destruct p|]. cbn [cancels needed_by].
  pose proof (justified fact) as so. destruct (accepted fact); [|easy].
  destruct (conclusion fact) as [[] q [|[[[] []]| | |]|]| |]; try easy.
  intros zero [nonzero%(so eq_refl) ?]%all_union. apply IH in zero as [zero ?]; [|easy].
  split; [|easy]. revert zero. apply cleared_zero. simpl.
  rewrite eval_of_polynomial, !value_normal, converted by easy. now apply Rinv_r.
Qed.

Lemma combine_sound r a b parts table ds :
  sound (shows (known parts) r && cancels ds (normal_by table (sub (gap r a b) (sum parts))))
    (needed_by ds (given parts)) (Relation r a b).
Proof.
  intros [enough zero]%andb_prop v all.
  destruct (cancels_sound v _ _ _ zero all) as [equal facts%known_sound].
  rewrite value_normal_by in equal. unfold holds.
  destruct (known parts), r; try easy; simpl in *; lra.
Qed.
Definition combine goal parts table ds :=
  match goal with Relation r a b => Checked (combine_sound r a b parts table ds) | _ => refused end.
