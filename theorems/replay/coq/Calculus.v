(* The kernel's rules of differentiation, proved from the limit of difference quotients. *)

From Coq Require Import Lia Lra.
From LearningTheorems Require Export Functions.

Notation has_slope := derivable_pt_lim.

Definition near x (P : R -> Prop) := exists d : posreal, forall y, Rabs (y - x) < d -> P y.

Lemma near_always x (P : R -> Prop) : (forall y, P y) -> near x P.
Proof. now exists (mkposreal 1 Rlt_0_1). Qed.

Lemma near_both x (P Q S : R -> Prop) :
  near x P -> near x Q -> (forall y, P y -> Q y -> S y) -> near x S.
Proof.
  intros [d p] [e q] both. exists (mkposreal _ (Rmin_stable_in_posreal d e)).
  intros y [? ?]%Rmin_Rgt. auto.
Qed.

Lemma near_weaker x (P Q : R -> Prop) : near x P -> (forall y, P y -> Q y) -> near x Q.
Proof. intros p ?. apply (near_both x P P); auto. Qed.

Lemma near_each x (P : Z -> R -> Prop) (a b : Z) :
  (forall i, (a <= i <= b)%Z -> near x (P i)) ->
  near x (fun y => forall i, (a <= i <= b)%Z -> P i y).
Proof.
  induction b as [|b ? IH] using (upper_induction a); intros each.
  - apply near_always. lia.
  - eapply near_both; [apply IH; intros; apply each; lia|apply (each b); lia|].
    intros y before last i ?. destruct (Z.eq_dec i b) as [->|]; [easy|apply before; lia].
Qed.

Lemma slope_near f g x l m :
  has_slope f x l -> near x (fun y => f y = g y) -> l = m -> has_slope g x m.
Proof.
  intros slope [d same] <-. destruct d as [d ?].
  apply (derivable_pt_lim_locally_ext f g x (x - d) (x + d)); [lra| |easy].
  intros. apply same, Rabs_def1; simpl; lra.
Qed.

Lemma slope_same f g x l m : has_slope f x l -> (forall y, f y = g y) -> l = m -> has_slope g x m.
Proof. eauto using slope_near, near_always. Qed.

Lemma derivative_is f x l : has_slope f x l -> derivative f x = l.
Proof. intros. symmetry. now apply (proj2_sig (the_slope f x)). Qed.

Lemma slope_constant c x : has_slope (fun _ => c) x 0.
Proof. apply derivable_pt_lim_const. Qed.

Lemma near_above u v x u' v' :
  has_slope u x u' -> has_slope v x v' -> u x > v x -> near x (fun y => u y > v y).
Proof.
  intros du dv above.
  destruct (derivable_continuous_pt _ x (exist _ _ (derivable_pt_lim_minus _ _ _ _ _ du dv))
              (u x - v x)) as (d & positive & close); [lra|].
  exists (mkposreal d positive). intros y ?. destruct (Req_dec x y) as [<-|]; [easy|].
  assert (gap : Rabs (u y - v y - (u x - v x)) < u x - v x) by now apply close.
  apply Rabs_def2 in gap. lra.
Qed.

Section Rules.
  Context (u v : R -> R) (x u' v' : R) (du : has_slope u x u') (dv : has_slope v x v').

  Lemma near_apart :
    u x <> v x -> near x (fun y => u x > v x /\ u y > v y \/ v x > u x /\ v y > u y).
  Proof.
    intros [?|?]%Rdichotomy; (eapply near_weaker; [eapply near_above; [| |eassumption]|]); eauto.
  Qed.

  Lemma slope_plus : has_slope (fun y => u y + v y) x (u' + v').
  Proof. now apply derivable_pt_lim_plus. Qed.

  Lemma slope_times : has_slope (fun y => u y * v y) x (u' * v x + u x * v').
  Proof. now apply derivable_pt_lim_mult. Qed.

  Lemma slope_quotient :
    v x <> 0 -> has_slope (fun y => u y / v y) x (1 / v x * u' + - u x / v x ^ 2 * v').
  Proof.
    intros. eapply slope_same; [apply (derivable_pt_lim_div u v)| |]; eauto. unfold Rsqr. now field.
  Qed.

  Lemma slope_exp : has_slope (fun y => exp (u y)) x (exp (u x) * u').
  Proof. apply (derivable_pt_lim_comp u exp); auto using derivable_pt_lim_exp. Qed.

  Lemma slope_log : u x > 0 -> has_slope (fun y => ln (u y)) x (/ u x * u').
  Proof. intros. apply (derivable_pt_lim_comp u ln); auto using derivable_pt_lim_ln. Qed.

  Lemma slope_sqrt : u x > 0 -> has_slope (fun y => sqrt (u y)) x (/ (2 * sqrt (u x)) * u').
  Proof. intros. apply (derivable_pt_lim_comp u sqrt); auto using derivable_pt_lim_sqrt. Qed.

  Lemma slope_natural_power n : has_slope (fun y => u y ^ n) x (INR n * u x ^ pred n * u').
  Proof. apply (derivable_pt_lim_comp u (fun y => y ^ n)); auto using derivable_pt_lim_pow. Qed.

  (* Away from a tie, a function defined by cases is one of its cases. *)
  Ltac one_case slope :=
    eapply slope_near; [exact slope|eapply near_weaker; [now apply near_apart|]; intros y|];
    cbv beta; by_cases.

  Lemma slope_delta : u x <> v x -> has_slope (fun y => delta (u y) (v y)) x 0.
  Proof. intros. one_case (slope_constant 0 x). Qed.

  Lemma slope_max : u x <> v x ->
    has_slope (fun y => Rmax (u y) (v y)) x (step (u x - v x) * u' + (1 - step (u x - v x)) * v').
  Proof. intros. destruct (Rlt_dec (v x) (u x)); [one_case du|one_case dv]. Qed.

  Lemma slope_min : u x <> v x ->
    has_slope (fun y => Rmin (u y) (v y)) x ((1 - step (u x - v x)) * u' + step (u x - v x) * v').
  Proof. intros. destruct (Rlt_dec (v x) (u x)); [one_case dv|one_case du]. Qed.
End Rules.

Lemma slope_step u x u' : has_slope u x u' -> u x <> 0 -> has_slope (fun y => step (u y)) x 0.
Proof.
  intros du apart. eapply slope_near; [apply (slope_constant (step (u x)))| |easy].
  eapply near_weaker; [apply (near_apart _ _ _ _ _ du (slope_constant 0 x) apart)|].
  intros y. cbv beta. by_cases.
Qed.

Lemma slope_abs u x u' :
  has_slope u x u' -> u x <> 0 -> has_slope (fun y => Rabs (u y)) x ((2 * step (u x) - 1) * u').
Proof.
  intros du apart. eapply slope_near;
    [apply (slope_times _ _ _ _ _ (slope_constant (2 * step (u x) - 1) x) du)| |cbv beta; ring].
  eapply near_weaker; [apply (near_apart _ _ _ _ _ du (slope_constant 0 x) apart)|].
  intros y. cbv beta. by_cases.
Qed.

Lemma slope_integer_power u x u' (k : Z) :
  has_slope u x u' -> k >= 0 \/ u x <> 0 ->
  has_slope (fun y => power (u y) k) x (k * power (u x) (k - 1) * u').
Proof.
  intros du defined. gather. rewrite power_integer. destruct k as [|k|k].
  - eapply slope_same; [apply (slope_constant 1)|intros; now rewrite power_integer|ring].
  - eapply slope_same; [apply (slope_natural_power _ _ _ du (Pos.to_nat k))| |].
    + intros. now rewrite power_integer.
    + rewrite pow_powerRZ, INR_IZR_INZ. repeat f_equal; lia.
  - assert (u x <> 0) by (destruct defined; [integers; lia|easy]).
    eapply slope_same.
    + apply (slope_quotient _ _ _ _ _ (slope_constant 1 x)
               (slope_natural_power _ _ _ du (Pos.to_nat k))). now apply pow_nonzero.
    + intros. rewrite power_integer. simpl. lra.
    + replace (Z.neg k) with (- Z.of_nat (Pos.to_nat k))%Z by lia.
      destruct (Pos2Nat.is_succ k) as [n ->].
      replace (- Z.of_nat (S n) - 1)%Z with (- Z.of_nat (S (S n)))%Z by lia.
      rewrite powerRZ_neg', <- pow_powerRZ, opp_IZR, <- INR_IZR_INZ. cbn [pow pred].
      field. auto using pow_nonzero.
Qed.

Lemma slope_real_power u v x u' v' :
  has_slope u x u' -> has_slope v x v' -> u x > 0 ->
  has_slope (fun y => power (u y) (v y)) x
    (v x * power (u x) (v x - 1) * u' + power (u x) (v x) * ln (u x) * v').
Proof.
  intros du dv positive. eapply slope_near.
  - apply slope_exp, (slope_times _ _ _ _ _ dv (slope_log _ _ _ du positive)).
  - eapply near_weaker; [apply (near_above _ _ _ _ _ du (slope_constant 0 x) positive)|].
    intros. cbv beta. now rewrite power_real.
  - cbv beta. rewrite !power_real by easy.
    replace ((v x - 1) * ln (u x)) with (v x * ln (u x) + - ln (u x)) by ring.
    rewrite exp_plus, exp_Ropp, exp_ln by easy. ring.
Qed.

(* Sums and products *)

Lemma over_floors join empty f a b : over join empty f a b = over join empty f (floor a) (floor b).
Proof. unfold over. now gather. Qed.

Lemma over_same_within join empty f g a b :
  (forall i, (floor a <= i <= floor b)%Z -> f i = g i) ->
  over join empty f a b = over join empty g a b.
Proof.
  rewrite !(over_floors _ _ _ a b). generalize (floor a) (floor b). clear. intros a b.
  induction b as [|b ? IH] using (upper_induction a); intros each.
  - now rewrite !over_empty.
  - rewrite !(over_last _ _ _ a b), IH, each by (intros; try apply each; lia). easy.
Qed.

Lemma slope_sum f f' x (a b : Z) :
  (forall i, (a <= i <= b)%Z -> has_slope (fun y => f y i) x (f' i)) ->
  has_slope (fun y => Sum (f y) a b) x (Sum f' a b).
Proof.
  unfold Sum. induction b as [|b ? IH] using (upper_induction a); intros each.
  - eapply slope_same; [apply (slope_constant 0)| |]; intros; now rewrite over_empty.
  - eapply slope_same; [apply slope_plus; [apply IH; intros; apply each|apply (each b)]; lia| |].
    all: intros; now rewrite (over_last _ _ _ a b).
Qed.

Lemma slope_product f f' x (a b : Z) :
  (forall i, (a <= i <= b)%Z -> has_slope (fun y => f y i) x (f' i)) ->
  has_slope (fun y => Product (f y) a b) x
    (Sum (fun k => f' k * Product (fun i => f x i + delta i k * (1 - f x i)) a b) a b).
Proof.
  unfold Sum, Product. induction b as [|b ? IH] using (upper_induction a); intros each.
  { eapply slope_same; [apply (slope_constant 1)| |]; intros; now rewrite over_empty. }
  eapply slope_same; [apply slope_times; [apply IH; intros; apply each|apply (each b)]; lia| |].
  { intros. now rewrite (over_last _ _ _ a b). }
  cbv beta. rewrite !(over_last _ _ _ a b), (delta_on b b) by easy. f_equal.
  - rewrite Rmult_comm, <- sum_scale. apply over_same_within. gather. intros k ?.
    rewrite (over_last _ _ _ a b), (delta_off b k) by (try intros ?%eq_IZR; lia). ring.
  - rewrite (over_same_within Rmult 1 (fun i => f x i + _) (f x)); [ring|]. gather. intros.
    rewrite delta_off by (intros ?%eq_IZR; lia). ring.
Qed.
